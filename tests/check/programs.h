/* For the tests of users' kernels: an element named "p" with a kernel, and flat frames for it. */
#pragma once

#include "support/support.h"

#define FRAME (GST_SECOND / 25)
#define KERNEL(arguments, value) \
  "kernel void k (write_only image2d_t dst" arguments ") {\n" \
  "  int2 at = (int2) (get_global_id (0), get_global_id (1));\n" \
  "  write_imagef (dst, at, " value ");\n}\n"
#define SRC ", read_only image2d_t src"
#define SHADE(arguments, codes) KERNEL (SRC arguments, "(" codes ") / 255.0f")

/* @fragment starts with the element. */
static inline Pipeline *
program_new (const char *fragment, const char *code)
{
  int length = strcspn (fragment, " ");
  Pipeline *filter = filter_new ("%.*s name=p%s", length, fragment, fragment + length);

  g_object_set (pipeline_get (filter, "p"), "code", code, NULL);
  return filter;
}

static inline int
shade_after (Pipeline *filter, int shade, int width)
{
  g_autoptr (Picture) input = picture_new (FORMAT (GRAY8), width, 8, NULL);

  picture_fill (input, 0, shade);
  filter_push (filter, 0, input, LAYOUT_DEFAULT);

  g_autoptr (Picture) output = filter_pull (filter);
  return SAMPLE (output, 0, 7, 7);
}

#define next_shade(filter) shade_after (filter, 0, 8)

static inline void
await_shade (Pipeline *filter, int old, int wanted)
{
  for (int tries = 0, shade; (shade = next_shade (filter)) != wanted; tries++) {
    fail_unless (shade == old && tries < 3000, "the shade is %d, not %d", shade, wanted);
    g_usleep (10 * G_TIME_SPAN_MILLISECOND);
  }
}

static inline void
set_params (Pipeline *filter, const char *params)
{
  gst_util_set_object_arg (G_OBJECT (pipeline_get (filter, "p")), "params", params);
}

/* A kernel of any name, whose @body has `at`. */
#define PASS(name, arguments, body) \
  "kernel void " name " (" arguments ") {\n" \
  "  int2 at = (int2) (get_global_id (0), get_global_id (1));\n" body ";\n}\n"
#define WRITES(name) "write_only image2d_t " name
#define READS(name) ", read_only image2d_t " name

static inline void
flush (Pipeline *filter)
{
  GstPad *pad = pipeline_get (filter, "p")->sinkpads->data;
  GstEvent *segment = gst_pad_get_sticky_event (pad, GST_EVENT_SEGMENT, 0);

  gst_pad_send_event (pad, gst_event_new_flush_start ());
  gst_pad_send_event (pad, gst_event_new_flush_stop (FALSE));
  gst_pad_send_event (pad, segment);
}

static inline Picture *
next_picture (Pipeline *filter, const Picture *input)
{
  filter_push (filter, 0, input, LAYOUT_PADDED);
  return filter_pull (filter);
}

/* Fails unless the first frame meets one error that has these words. @second may be NULL. */
static inline void
expect_error (Pipeline *filter, const char *first, const char *second)
{
  g_autoptr (Picture) input = picture_new (FORMAT (GRAY8), 8, 8, NULL);

  filter_push (filter, 0, input, LAYOUT_DEFAULT);
  pipeline_expect_error (filter, first, second, NULL);
}

static inline void
set_texture (Pipeline *filter, const char *name, const char *path)
{
  g_autoptr (GstStructure) textures = gst_structure_new ("t", name, G_TYPE_STRING, path, NULL);

  g_object_set (pipeline_get (filter, "p"), "textures", textures, NULL);
}
