/* A planar texture, made of one of Wine's textures for each plane. */
#pragma once

#include "stand-in.h"

/* The methods of Wine's device and context, without our additions. */
extern ID3D11DeviceVtbl wine_device;
extern ID3D11DeviceContextVtbl wine_context;

typedef struct {
  ID3D11Texture2D texture;
  gint n_references;
  D3D11_TEXTURE2D_DESC desc;
  ID3D11Resource *planes[2];
  guint8 *mapped; /* both planes, one after the other */
} Planar;

HRESULT planar_new (
    ID3D11Device *device, const D3D11_TEXTURE2D_DESC *desc, ID3D11Texture2D **texture);

/* NULL if @resource is one of Wine's. */
Planar *as_planar (gpointer resource);

/* The plane that a view in @format shows, or NULL. */
ID3D11Resource *planar_find_plane (const Planar *planar, DXGI_FORMAT format);

void planar_map (Planar *planar, D3D11_MAPPED_SUBRESOURCE *map);
void planar_unmap (Planar *planar);
