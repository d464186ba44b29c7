/* Where the samples of a format lie, in the terms that kernels are specialised by.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "gst/cl/runtime/context.h"

#include <gst/video/video.h>

G_BEGIN_DECLS

#define GST_CL_MAX_SIZE 16384

/* The formats that kernels read and write. */
#define GST_CL_FORMATS_YUV \
  "NV12, I420, P010_10LE, NV21, NV16, NV24, YV12, Y42B, Y444, A420, YUY2, UYVY, AYUV, VUYA, " \
  "P016_LE, I420_10LE, I420_12LE, I422_10LE, Y444_10LE, A444_10LE, Y444_16LE, P012_LE, " \
  "I422_12LE, " \
  "Y444_12LE, A420_10LE, A422_10LE, AV12, NV61, YVYU, VYUY, v308, IYU2, Y210, Y212_LE, v216, " \
  "Y410, Y412_LE, AYUV64"
#define GST_CL_FORMATS_RGB \
  "RGBA, BGRA, ARGB, ABGR, RGBx, BGRx, xRGB, xBGR, RGB, BGR, GBR, RGB10A2_LE, RGBA64_LE, ARGB64, " \
  "RGBP, BGRP, GBRA, GBR_10LE, GBR_12LE, GBRA_10LE, GBRA_12LE, BGR10A2_LE, BGRA64_LE, ARGB64_LE, " \
  "ABGR64_LE"
#define GST_CL_FORMATS_GRAY "GRAY8, GRAY16_LE"
#define GST_CL_FORMATS_PLAIN GST_CL_FORMATS_YUV ", " GST_CL_FORMATS_RGB ", " GST_CL_FORMATS_GRAY
/* Those of them that have alpha. */
#define GST_CL_FORMATS_ALPHA \
  "RGBA, BGRA, ARGB, ABGR, A420, AYUV, VUYA, A444_10LE, RGB10A2_LE, RGBA64_LE, ARGB64, " \
  "A420_10LE, " \
  "A422_10LE, AV12, Y410, Y412_LE, AYUV64, GBRA, GBRA_10LE, GBRA_12LE, BGR10A2_LE, BGRA64_LE, " \
  "ARGB64_LE, ABGR64_LE"
/* With those that the device unpacks, these can be in any memory. packing.h has the rest. */
#define GST_CL_FORMATS_ALL GST_CL_FORMATS_PLAIN ", v210, NV12_10LE40, Y41B"

/* GStreamer does not flag the alpha of AV12, Y410 and Y412. */
#define GST_CL_HAS_ALPHA(info) (GST_VIDEO_INFO_N_COMPONENTS (info) > 3)

typedef enum {
  GST_CL_PACKING_HOST, /* it has no layout */
  GST_CL_PACKING_DEVICE, /* its layout says only which bytes it takes */
  GST_CL_PACKING_NONE,
} GstCLPacking;

GstCLPacking gst_cl_packing_of (const GstVideoFormatInfo *format);

/* A plane is a grid of texels, each of `channels` words. A component is some bits of one word of
 * each texel of a plane. Components are Y, U, V, A or R, G, B, A, and planes are numbered in that
 * order too. YUY2 is two planes, of different widths, over the same bytes.
 *
 * It has no padding and unused entries are 0, so that layouts compare by memcmp (). */
typedef struct {
  guint8 n_components, n_planes, word_size;
  guint8 interleaved; /* the planes lie in the same bytes */
  /* For each component: */
  guint8 plane[4], channel[4], depth[4], shift[4];
  /* For each plane. `source` is GstVideoInfo's number for it. */
  guint8 channels[4], sub_x[4], sub_y[4], source[4];
  /* In a packed format, how many columns of each plane share a texel. Else 0. */
  guint16 group[4];
} GstCLLayout;

GstCLLayout gst_cl_layout_of (const GstVideoFormatInfo *format);

/* The images that users' kernels see for @format: 8 or 16 bits that span 0 to 1, RGB as one RGBA
 * image, semi-planar chroma as U and V of one image, and any other component in an image of its
 * own. */
GstCLLayout gst_cl_layout_for_images (const GstVideoFormatInfo *format, GstCLContext *context);

/* Whether those images are the format's own bytes, so that a frame can be kept in them. */
gboolean gst_cl_layout_fits_images (const GstVideoFormatInfo *format, GstCLContext *context);

gboolean gst_cl_layout_is_equal (const GstCLLayout *a, const GstCLLayout *b);

/* The size of a texel in bytes, and of a plane in texels. */
gint gst_cl_layout_texel_size (const GstCLLayout *layout, guint plane);
gint gst_cl_layout_width (const GstCLLayout *layout, guint plane, gint frame_width);
gint gst_cl_layout_height (const GstCLLayout *layout, guint plane, gint frame_height);

/* The pixels in a Block of pixel.clh. */
gint gst_cl_layout_block_width (const GstCLLayout *layout);
gint gst_cl_layout_block_height (const GstCLLayout *layout);

/* Words of four bytes are floats. */
cl_mem gst_cl_layout_create_image (const GstCLLayout *layout, guint plane, GstCLContext *context,
    gint frame_width, gint frame_height, GError **error);

/* gst_video_info_from_caps (), which in 1.22 drops the chroma siting if there is no colorimetry,
 * and later does not look into the caps of a DMA-BUF. */
gboolean gst_cl_video_info_from_caps (GstVideoInfo *info, const GstCaps *caps);

/* Whether @buffer, which may be NULL, holds two fields. */
gboolean gst_cl_is_interlaced (const GstVideoInfo *info, GstBuffer *buffer);

/* Which of them is the earlier, or UNKNOWN if it has none. */
GstVideoFieldOrder gst_cl_find_field_order (const GstVideoInfo *info, GstBuffer *buffer);
void gst_cl_buffer_set_field_order (GstBuffer *buffer, GstVideoFieldOrder order);

/* The brightest light that @caps name, in nits, or 0 if a stream cannot truly have that. */
#define GST_CL_GREATEST_PEAK 10000
gdouble gst_cl_find_peak (const GstCaps *caps);

G_END_DECLS
