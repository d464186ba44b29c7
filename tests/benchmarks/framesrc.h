/* framesrc: repeats one raw frame from a file, at no cost per frame. */
#pragma once

#include <gst/gst.h>

GST_ELEMENT_REGISTER_DECLARE (framesrc);
