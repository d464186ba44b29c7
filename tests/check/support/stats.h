/* Reading an element's `stats` property. */
#pragma once

#include <gst/gst.h>

/* "frames", "copies", "gpu-copies" or "late". */
guint64 stats_count (GstElement *element, const char *field);

/* "device", "input-path" or "output-path". The string is never freed. */
const char *stats_text (GstElement *element, const char *field);
