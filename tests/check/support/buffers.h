/* Pictures to and from GstBuffers, through the offsets in GstVideoFormatInfo. */
#pragma once

#include "picture.h"

/* How a frame lies in memory. Every byte that is no part of the picture is poisoned. */
typedef enum {
  LAYOUT_DEFAULT, /* as the caps imply, with no meta */
  LAYOUT_PADDED, /* long, unevenly aligned rows, and gaps before and between the planes */
  LAYOUT_CROPPED, /* inside a larger frame, with GstVideoCropMeta */
  LAYOUT_SEVERAL_MEMORIES, /* one GstMemory for each plane */
  N_LAYOUTS
} Layout;

/* Samples are rounded and clamped. The buffer has no timestamps. */
GstBuffer *picture_to_buffer (const Picture *picture, Layout layout);

/* Overwrites the visible samples of an existing buffer, such as one from a pool. */
void picture_write (const Picture *picture, GstBuffer *buffer);

/* These follow the buffer's video and crop metas. */
Picture *picture_from_buffer (GstBuffer *buffer, const GstVideoInfo *info);
Picture *picture_from_sample (GstSample *sample);
