/* H.264 with real headers, whose slices hold nothing but a frame's number. */
#pragma once

#include <glib.h>

#define RIG_H264_GOP 5
#define RIG_H264_FPS 25

/* An Annex B access unit. Each RIG_H264_GOP-th is an IDR with parameter sets. Sizes are even. */
GBytes *rig_h264_write_frame (guint width, guint height, guint number);
/* Leaves @number alone if the slice is from another encoder. */
void rig_h264_read_number (const guint8 *slice, gsize size, guint *number);
