/* The video formats that the elements promise, for tcase_add_loop_test (). */
#pragma once

#include <gst/video/video.h>

#define N_ALL_FORMATS 37
extern const GstVideoFormat all_formats[N_ALL_FORMATS];

/* One of each way to lay out samples, for kernels that are too slow to build for all. */
#define N_REPRESENTATIVE_FORMATS 6
extern const GstVideoFormat representative_formats[N_REPRESENTATIVE_FORMATS];

/* FORMAT (NV12) keeps tables of cases short. */
#define FORMAT(name) GST_VIDEO_FORMAT_##name
