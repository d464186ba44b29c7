/* What goes into the software VA driver's decoder, and what its decoder and encoder then see. */
#pragma once

#include <gst/video/video.h>

#include "rig.h"

G_BEGIN_DECLS

#define RIG_H264_CAPS "video/x-h264,stream-format=byte-stream,alignment=au,framerate=25/1"

/* Frame @number of a stream, with its timestamps. Every fifth is a key frame, where the size, which
 * must be even, may change. Only the rig can decode it. */
GstBuffer *rig_h264_frame (guint width, guint height, guint number);
/* Writes frames 0 to @n_frames - 1 as a Matroska file, in which one can seek. */
void rig_write_h264_clip (const char *path, guint width, guint height, guint n_frames);

/* Both return a frame in the layout of @info, which is NV12 or P010, with zeros as padding. */

/* What frame @number decodes to, or that converted to P010. No two of 251 in a row are alike. */
GstBuffer *rig_decoded_frame (const GstVideoInfo *info, guint number);
/* The top left of the oldest picture that an encoder read under RIG_RECORD_ENCODER, or NULL. */
GstBuffer *rig_take_encoded_frame (const GstVideoInfo *info);

/* Whether an OpenCL driver with the images that VA sharing needs was named. If not, says so. */
gboolean rig_can_share_surfaces (void);

G_END_DECLS
