/* Direct3D 11 frames as a decoder makes them, and pipelines that take them. */
#pragma once

#include "stand-in/stand-in.h"
#include "support/support.h"

#include <gst/d3d11/gstd3d11.h>

#define D3D11 "video/x-raw(memory:D3D11Memory)"
#define N_SURFACES 3

/* With none of these, each frame is a padded texture of its own that shaders can read. */
typedef enum {
  SURFACE_IN_ARRAY = 1, /* which only a decoder can use */
  SURFACE_SHARED = 2, /* D3D11_RESOURCE_MISC_SHARED */
  SURFACE_CROPPED = 4, /* at the left and the top too */
} Surfaces;

typedef struct _Decoder Decoder;

/* It has N_SURFACES for frames like @picture, in a format that is one texture. */
Decoder *decoder_new (GstD3D11Device *device, const Picture *picture, Surfaces surfaces);
void decoder_free (Decoder *decoder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Decoder, decoder_free)

/* The pixels are in the texture alone, and its padding is poisoned. It takes the surfaces in turn,
 * and waits until the next is free. */
GstBuffer *decoder_decode (Decoder *decoder, const Picture *picture);

/* "appsrc name=in0 ! FRAGMENT ! appsink name=out", with @device in a GstContext unless that is
 * NULL. The functions of filter.h work on it. */
Pipeline *d3d11_filter_new (GstD3D11Device *device, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Pushes a frame like @picture under D3D11 caps, and takes it. */
void d3d11_filter_push (Pipeline *filter, GstBuffer *buffer, const Picture *picture);

D3D11_TEXTURE2D_DESC describe_texture (GstBuffer *buffer);
