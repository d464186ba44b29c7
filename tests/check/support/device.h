/* What OpenCL itself says about the device that an element chose. */
#pragma once

#include <gst/gst.h>

typedef struct {
  char name[256];
  char platform[256];
  gboolean is_gpu;
  gboolean shares_host_memory;
} Device;

/* The device that the `stats` of a running element name. */
Device device_of (GstElement *element);
