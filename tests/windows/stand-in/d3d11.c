/* The stand-in d3d11.dll: it replaces some methods of Wine's devices. */
#include "planar.h"
#include "wine.h"

ID3D11DeviceVtbl wine_device;
ID3D11DeviceContextVtbl wine_context;

StandIn *
stand_in (void)
{
  static StandIn state;

  return &state;
}

int
stand_in_violation (int status, const char *what)
{
  g_printerr ("Violation: %s\n", what);
  g_atomic_int_inc (&stand_in ()->violations);
  return status;
}

/* Everything that is copied or mapped here is a texture. */
static D3D11_TEXTURE2D_DESC
describe (gpointer resource)
{
  D3D11_TEXTURE2D_DESC desc;

  ID3D11Texture2D_GetDesc ((ID3D11Texture2D *) resource, &desc);
  return desc;
}

static ID3D11Resource *
get_plane (gpointer resource, guint plane)
{
  return as_planar (resource) ? as_planar (resource)->planes[plane] : resource;
}

void
stand_in_transfer (ID3D11Texture2D *texture, UINT slice, guint plane, guint8 *bytes, gsize row,
    gboolean to_texture)
{
  ID3D11Resource *resource = get_plane (texture, plane), *staging;
  D3D11_TEXTURE2D_DESC own = describe (resource),
                       desc = { own.Width, own.Height, 1, 1, own.Format, { 1 }, D3D11_USAGE_STAGING,
                         .CPUAccessFlags = D3D11_CPU_ACCESS_READ | D3D11_CPU_ACCESS_WRITE };
  D3D11_MAPPED_SUBRESOURCE map;
  ID3D11Device *device;
  ID3D11DeviceContext *context;

  ID3D11Resource_GetDevice (resource, &device);
  ID3D11Device_GetImmediateContext (device, &context);
  if (FAILED (wine_device.CreateTexture2D (device, &desc, NULL, (ID3D11Texture2D **) &staging)))
    g_error ("Wine makes no staging texture");
  if (!to_texture)
    wine_context.CopySubresourceRegion (context, staging, 0, 0, 0, 0, resource, slice, NULL);
  if (FAILED (wine_context.Map (context, staging, 0, D3D11_MAP_READ_WRITE, 0, &map)))
    g_error ("Wine maps no staging texture");
  for (gsize y = 0; y < desc.Height; y++) {
    guint8 *ours = bytes + y * row, *theirs = (guint8 *) map.pData + y * map.RowPitch;

    memcpy (to_texture ? theirs : ours, to_texture ? ours : theirs, MIN (row, map.RowPitch));
  }
  wine_context.Unmap (context, staging, 0);
  if (to_texture)
    wine_context.CopySubresourceRegion (context, resource, slice, 0, 0, 0, staging, 0, NULL);
  ID3D11Resource_Release (staging);
  ID3D11DeviceContext_Release (context);
  ID3D11Device_Release (device);
}

/* Each texture holds a reference to this object, so its references count them. */

static ULONG WINAPI
count_birth (IUnknown *self)
{
  return g_atomic_int_add (&stand_in ()->textures, 1) + 1;
}

static ULONG WINAPI
count_death (IUnknown *self)
{
  return g_atomic_int_add (&stand_in ()->textures, -1) - 1;
}

static IUnknownVtbl census_methods = { .AddRef = count_birth, count_death };
static IUnknown census = { &census_methods };

static HRESULT WINAPI
create_texture (ID3D11Device *device, const D3D11_TEXTURE2D_DESC *desc,
    const D3D11_SUBRESOURCE_DATA *data, ID3D11Texture2D **texture)
{
  HRESULT result = stand_in_is_planar (desc->Format)
      ? planar_new (device, desc, texture)
      : wine_device.CreateTexture2D (device, desc, data, texture);

  if (SUCCEEDED (result))
    ID3D11Texture2D_SetPrivateDataInterface (*texture, &IID_IUnknown, &census);
  return result;
}

static HRESULT WINAPI
check_format_support (ID3D11Device *device, DXGI_FORMAT format, UINT *support)
{
  return wine_device.CheckFormatSupport (
      device, stand_in_is_planar (format) ? DXGI_FORMAT_R8G8_UNORM : format, support);
}

/* The resource that Wine is to view in place of @resource, or NULL if there may be no view. */
static ID3D11Resource *
find_viewed (ID3D11Resource *resource, DXGI_FORMAT format, UINT use)
{
  ID3D11Resource *viewed =
      as_planar (resource) ? planar_find_plane (as_planar (resource), format) : resource;

  if (viewed && (describe (resource).BindFlags & use))
    return viewed;
  stand_in_violation (0, "a view has a format or a use that its texture was not made for");
  return NULL;
}

static HRESULT WINAPI
create_source_view (ID3D11Device *device, ID3D11Resource *resource,
    const D3D11_SHADER_RESOURCE_VIEW_DESC *desc, ID3D11ShaderResourceView **view)
{
  resource = find_viewed (resource, desc->Format, D3D11_BIND_SHADER_RESOURCE);
  return resource ? wine_device.CreateShaderResourceView (device, resource, desc, view)
                  : E_INVALIDARG;
}

static HRESULT WINAPI
create_target_view (ID3D11Device *device, ID3D11Resource *resource,
    const D3D11_RENDER_TARGET_VIEW_DESC *desc, ID3D11RenderTargetView **view)
{
  resource = find_viewed (resource, desc->Format, D3D11_BIND_RENDER_TARGET);
  return resource ? wine_device.CreateRenderTargetView (device, resource, desc, view)
                  : E_INVALIDARG;
}

static void WINAPI
copy_region (ID3D11DeviceContext *context, ID3D11Resource *to, UINT to_index, UINT x, UINT y,
    UINT z, ID3D11Resource *from, UINT from_index, const D3D11_BOX *box)
{
  D3D11_TEXTURE2D_DESC target = describe (to), source = describe (from);
  D3D11_BOX part = box ? *box : (D3D11_BOX){ 0, 0, 0, source.Width, source.Height, 1 };

  if (target.Format != source.Format || x + part.right - part.left > target.Width ||
      y + part.bottom - part.top > target.Height) {
    stand_in_violation (0, "a copy is between two formats, or does not fit");
    return;
  }
  g_atomic_int_inc (target.Usage == D3D11_USAGE_STAGING || source.Usage == D3D11_USAGE_STAGING
          ? &stand_in ()->host_copies
          : &stand_in ()->gpu_copies);
  for (guint p = 0; p < (as_planar (to) ? 2 : 1); p++)
    wine_context.CopySubresourceRegion (context, get_plane (to, p), to_index, x >> p, y >> p, z,
        get_plane (from, p), from_index,
        &(D3D11_BOX){ part.left >> p, part.top >> p, 0, part.right >> p, part.bottom >> p, 1 });
}

static void WINAPI
execute_commands (ID3D11DeviceContext *context, ID3D11CommandList *commands, BOOL restore)
{
  g_atomic_int_inc (&stand_in ()->draws);
  wine_context.ExecuteCommandList (context, commands, restore);
}

static HRESULT WINAPI
map (ID3D11DeviceContext *context, ID3D11Resource *resource, UINT index, D3D11_MAP type, UINT flags,
    D3D11_MAPPED_SUBRESOURCE *mapped)
{
  if (!as_planar (resource))
    return wine_context.Map (context, resource, index, type, flags, mapped);
  if (describe (resource).Usage != D3D11_USAGE_STAGING || as_planar (resource)->mapped)
    return stand_in_violation (E_INVALIDARG, "a texture cannot be mapped, or is mapped already");
  planar_map (as_planar (resource), mapped);
  return S_OK;
}

static void WINAPI
unmap (ID3D11DeviceContext *context, ID3D11Resource *resource, UINT index)
{
  if (as_planar (resource))
    planar_unmap (as_planar (resource));
  else
    wine_context.Unmap (context, resource, index);
}

/* All of Wine's devices share these two tables. */
static gpointer
replace_methods (gpointer data)
{
  ID3D11Device *device = data;
  ID3D11DeviceContext *context;
  DWORD protection;

  ID3D11Device_GetImmediateContext (device, &context);

  ID3D11DeviceVtbl *of_device = (ID3D11DeviceVtbl *) device->lpVtbl;
  ID3D11DeviceContextVtbl *of_context = (ID3D11DeviceContextVtbl *) context->lpVtbl;

  wine_device = *of_device;
  wine_context = *of_context;
  VirtualProtect (of_device, sizeof *of_device, PAGE_EXECUTE_READWRITE, &protection);
  VirtualProtect (of_context, sizeof *of_context, PAGE_EXECUTE_READWRITE, &protection);
  of_device->CreateTexture2D = create_texture;
  of_device->CheckFormatSupport = check_format_support;
  of_device->CreateShaderResourceView = create_source_view;
  of_device->CreateRenderTargetView = create_target_view;
  of_context->CopySubresourceRegion = copy_region;
  of_context->ExecuteCommandList = execute_commands;
  of_context->Map = map;
  of_context->Unmap = unmap;
  ID3D11DeviceContext_Release (context);
  return NULL;
}

HRESULT WINAPI
D3D11CreateDevice (IDXGIAdapter *adapter, D3D_DRIVER_TYPE type, HMODULE software, UINT flags,
    const D3D_FEATURE_LEVEL *levels, UINT n_levels, UINT version, ID3D11Device **device,
    D3D_FEATURE_LEVEL *level, ID3D11DeviceContext **context)
{
  static GOnce once = G_ONCE_INIT;
  PFN_D3D11_CREATE_DEVICE create = find_in_wine ("d3d11.dll", __func__);
  HRESULT result =
      create (adapter, type, software, flags, levels, n_levels, version, device, level, context);

  if (SUCCEEDED (result) && device)
    g_once (&once, replace_methods, *device);
  return result;
}

/* Wine's DXGI looks for this in whichever d3d11.dll was loaded first. */
HRESULT WINAPI D3D11CoreRegisterLayers (void);

HRESULT WINAPI
D3D11CoreRegisterLayers (void)
{
  HRESULT (WINAPI * register_layers) (void) = find_in_wine ("d3d11.dll", __func__);

  return register_layers ();
}
