/* A planar texture, made of one of Wine's textures for each plane. */
#include "planar.h"

#define PLANAR(texture) ((Planar *) (texture))
#define LUMA(texture) (PLANAR (texture)->planes[0])

gboolean
stand_in_is_planar (DXGI_FORMAT format)
{
  return format == DXGI_FORMAT_NV12 || format == DXGI_FORMAT_P010 || format == DXGI_FORMAT_P016;
}

static ULONG WINAPI
add_ref (ID3D11Texture2D *self)
{
  return g_atomic_int_add (&PLANAR (self)->n_references, 1) + 1;
}

static ULONG WINAPI
release (ID3D11Texture2D *self)
{
  gint left = g_atomic_int_add (&PLANAR (self)->n_references, -1) - 1;

  for (guint p = 0; left == 0 && p < 2 && PLANAR (self)->planes[p]; p++)
    ID3D11Resource_Release (PLANAR (self)->planes[p]);
  if (left == 0)
    g_free (self);
  return left;
}

static HRESULT WINAPI
query_interface (ID3D11Texture2D *self, REFIID id, void **object)
{
  gboolean is_known = IsEqualIID (id, &IID_IUnknown) || IsEqualIID (id, &IID_ID3D11DeviceChild) ||
      IsEqualIID (id, &IID_ID3D11Resource) || IsEqualIID (id, &IID_ID3D11Texture2D);

  *object = is_known ? self : NULL;
  if (is_known)
    add_ref (self);
  return is_known ? S_OK : E_NOINTERFACE;
}

static void WINAPI
get_device (ID3D11Texture2D *self, ID3D11Device **device)
{
  ID3D11Resource_GetDevice (LUMA (self), device);
}

static HRESULT WINAPI
set_private_interface (ID3D11Texture2D *self, REFGUID id, const IUnknown *data)
{
  return ID3D11Resource_SetPrivateDataInterface (LUMA (self), id, data);
}

static void WINAPI
get_desc (ID3D11Texture2D *self, D3D11_TEXTURE2D_DESC *desc)
{
  *desc = PLANAR (self)->desc;
}

/* Nobody calls the others. */
static ID3D11Texture2DVtbl methods = { query_interface, add_ref, release, get_device,
  .SetPrivateDataInterface = set_private_interface, .GetDesc = get_desc };

Planar *
as_planar (gpointer resource)
{
  return ((ID3D11Texture2D *) resource)->lpVtbl == &methods ? resource : NULL;
}

static DXGI_FORMAT
get_plane_format (const Planar *self, guint plane)
{
  if (self->desc.Format == DXGI_FORMAT_NV12)
    return plane == 0 ? DXGI_FORMAT_R8_UNORM : DXGI_FORMAT_R8G8_UNORM;
  return plane == 0 ? DXGI_FORMAT_R16_UNORM : DXGI_FORMAT_R16G16_UNORM;
}

HRESULT
planar_new (ID3D11Device *device, const D3D11_TEXTURE2D_DESC *desc, ID3D11Texture2D **texture)
{
  if (desc->Width % 2 != 0 || desc->Height % 2 != 0 || desc->MipLevels != 1)
    return stand_in_violation (E_INVALIDARG, "a planar texture has an odd size, or several levels");

  Planar *self = g_memdup2 (&(Planar){ { &methods }, 1, *desc }, sizeof *self);
  HRESULT result = S_OK;

  for (guint p = 0; SUCCEEDED (result) && p < 2; p++) {
    D3D11_TEXTURE2D_DESC plane = *desc;

    plane.Format = get_plane_format (self, p);
    plane.Width >>= p;
    plane.Height >>= p;
    plane.BindFlags &= ~D3D11_BIND_DECODER;
    result =
        wine_device.CreateTexture2D (device, &plane, NULL, (ID3D11Texture2D **) &self->planes[p]);
  }
  *texture = SUCCEEDED (result) ? &self->texture : NULL;
  if (FAILED (result))
    release (&self->texture);
  return result;
}

ID3D11Resource *
planar_find_plane (const Planar *self, DXGI_FORMAT format)
{
  return format == get_plane_format (self, 0) ? self->planes[0]
      : format == get_plane_format (self, 1)  ? self->planes[1]
                                              : NULL;
}

/* Longer than a row, as a driver's often is. */
static gsize
get_pitch (const Planar *self)
{
  return self->desc.Width * (self->desc.Format == DXGI_FORMAT_NV12 ? 1 : 2) + 32;
}

static void
transfer_planes (Planar *self, gboolean to_texture)
{
  gsize pitch = get_pitch (self);

  for (guint p = 0; p < 2; p++)
    stand_in_transfer (
        &self->texture, 0, p, self->mapped + p * pitch * self->desc.Height, pitch, to_texture);
}

void
planar_map (Planar *self, D3D11_MAPPED_SUBRESOURCE *map)
{
  gsize pitch = get_pitch (self), size = pitch * self->desc.Height * 3 / 2;

  self->mapped = g_malloc0 (size);
  transfer_planes (self, FALSE);
  *map = (D3D11_MAPPED_SUBRESOURCE){ self->mapped, pitch, size };
}

void
planar_unmap (Planar *self)
{
  transfer_planes (self, TRUE);
  g_clear_pointer (&self->mapped, g_free);
}
