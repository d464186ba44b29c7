/* GLib does not build without a libintl. This one translates nothing. */
#pragma once

#define LC_MESSAGES 1729

#define gettext(text) ((char *) (text))
#define dgettext(domain, text) gettext (text)
#define dcgettext(domain, text, category) gettext (text)
#define ngettext(one, many, count) gettext ((count) == 1 ? (one) : (many))
#define dngettext(domain, one, many, count) ngettext (one, many, count)
#define textdomain(domain) ((char *) "messages")
#define bindtextdomain(domain, folder) gettext (folder)
#define bind_textdomain_codeset(domain, codeset) gettext (codeset)
