/* Copies between Direct3D 11 textures, on the GPU.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "d3d11copy.h"

#include "gst/cl/runtime/error.h"

#define TOOLS_KEY "gst-cl-d3d11-tools"

/* One triangle that covers the target: (-1, -1), (-1, 3) and (3, -1). */
#define VERTEX_SHADER \
  "float4 main (uint id : SV_VertexID) : SV_Position {" \
  "  float i = id;" \
  "  return float4 (2 * i * (i - 1) - 1, 4 * i * (2 - i) - 1, 0, 1);" \
  "}"
#define PIXEL_SHADER \
  "Texture2DArray<float4> source : register (t0);" \
  "float4 main (float4 at : SV_Position) : SV_Target {" \
  "  return source.Load (int4 (at.x, at.y, 0, 0));" \
  "}"

#define CALL(error, method, ...) check (method (__VA_ARGS__), #method, error)

/* Kept on the device, and used under its lock. */
typedef struct {
  ID3D11VertexShader *vertex_shader;
  ID3D11PixelShader *pixel_shader;
  /* It starts each list of commands in the default state, and disturbs nobody else's. */
  ID3D11DeviceContext *recorder;
} Tools;

static gboolean
check (HRESULT result, const gchar *call, GError **error)
{
  return SUCCEEDED (result) ||
      gst_cl_fail (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_FAILED,
          "%s failed with the code %#lx", call, (gulong) result);
}

static void
release (gpointer object)
{
  if (object)
    IUnknown_Release ((IUnknown *) object);
}

static void
free_tools (gpointer data)
{
  Tools *tools = data;

  release (tools->vertex_shader);
  release (tools->pixel_shader);
  release (tools->recorder);
  g_free (tools);
}

static gboolean
compile (const gchar *source, const gchar *target, ID3DBlob **code, GError **error)
{
  return CALL (error, gst_d3d11_compile, source, strlen (source), NULL, NULL, NULL, "main", target,
      0, 0, code, NULL);
}

static Tools *
make_tools (ID3D11Device *device, GError **error)
{
  Tools *tools = g_new0 (Tools, 1);
  ID3DBlob *vertex = NULL, *pixel = NULL;
  gboolean ok = compile (VERTEX_SHADER, "vs_4_0", &vertex, error) &&
      compile (PIXEL_SHADER, "ps_4_0", &pixel, error) &&
      CALL (error, ID3D11Device_CreateVertexShader, device, ID3D10Blob_GetBufferPointer (vertex),
          ID3D10Blob_GetBufferSize (vertex), NULL, &tools->vertex_shader) &&
      CALL (error, ID3D11Device_CreatePixelShader, device, ID3D10Blob_GetBufferPointer (pixel),
          ID3D10Blob_GetBufferSize (pixel), NULL, &tools->pixel_shader) &&
      CALL (error, ID3D11Device_CreateDeferredContext, device, 0, &tools->recorder);

  release (vertex);
  release (pixel);
  if (!ok)
    g_clear_pointer (&tools, free_tools);
  return tools;
}

static const Tools *
find_tools (GstD3D11Device *device, GError **error)
{
  gst_d3d11_device_lock (device);
  Tools *tools = g_object_get_data (G_OBJECT (device), TOOLS_KEY);
  if (!tools && (tools = make_tools (gst_d3d11_device_get_device_handle (device), error)))
    g_object_set_data_full (G_OBJECT (device), TOOLS_KEY, tools, free_tools);
  gst_d3d11_device_unlock (device);
  return tools;
}

gboolean
gst_cl_d3d11_prepare_to_draw (GstD3D11Device *device, GError **error)
{
  return find_tools (device, error) != NULL;
}

void
gst_cl_d3d11_copy (GstD3D11Memory *to, GstD3D11Memory *from)
{
  ID3D11DeviceContext *context = gst_d3d11_device_get_device_context_handle (to->device);

  gst_d3d11_device_lock (to->device);
  ID3D11DeviceContext_CopySubresourceRegion (context, gst_d3d11_memory_get_resource_handle (to),
      gst_d3d11_memory_get_subresource_index (to), 0, 0, 0,
      gst_d3d11_memory_get_resource_handle (from), gst_d3d11_memory_get_subresource_index (from),
      NULL);
  gst_d3d11_device_unlock (to->device);
}

static gboolean
run_shaders (GstD3D11Device *device, const Tools *tools, ID3D11RenderTargetView *target,
    ID3D11ShaderResourceView *source, const D3D11_VIEWPORT *viewport, GError **error)
{
  ID3D11DeviceContext *recorder = tools->recorder;
  ID3D11DeviceContext *immediate = gst_d3d11_device_get_device_context_handle (device);
  ID3D11CommandList *commands = NULL;

  gst_d3d11_device_lock (device);
  ID3D11DeviceContext_IASetPrimitiveTopology (recorder, D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
  ID3D11DeviceContext_VSSetShader (recorder, tools->vertex_shader, NULL, 0);
  ID3D11DeviceContext_RSSetViewports (recorder, 1, viewport);
  ID3D11DeviceContext_PSSetShader (recorder, tools->pixel_shader, NULL, 0);
  ID3D11DeviceContext_PSSetShaderResources (recorder, 0, 1, &source);
  ID3D11DeviceContext_OMSetRenderTargets (recorder, 1, &target, NULL);
  ID3D11DeviceContext_Draw (recorder, 3, 0);

  gboolean ok = CALL (error, ID3D11DeviceContext_FinishCommandList, recorder, FALSE, &commands);
  if (ok)
    ID3D11DeviceContext_ExecuteCommandList (immediate, commands, TRUE);
  release (commands);
  gst_d3d11_device_unlock (device);
  return ok;
}

/* GStreamer's own views always show the first slice of an array. */
gboolean
gst_cl_d3d11_draw (const GstCLD3D11Plane *to, const GstCLD3D11Plane *from, GError **error)
{
  GstD3D11Device *device = to->memory->device;
  ID3D11Device *handle = gst_d3d11_device_get_device_handle (device);
  D3D11_RENDER_TARGET_VIEW_DESC target_desc = { to->format, D3D11_RTV_DIMENSION_TEXTURE2DARRAY,
    .Texture2DArray = { 0, gst_d3d11_memory_get_subresource_index (to->memory), 1 } };
  D3D11_SHADER_RESOURCE_VIEW_DESC source_desc = { from->format, D3D11_SRV_DIMENSION_TEXTURE2DARRAY,
    .Texture2DArray = { 0, 1, gst_d3d11_memory_get_subresource_index (from->memory), 1 } };
  D3D11_VIEWPORT viewport = { .Width = to->width, .Height = to->height, .MaxDepth = 1 };
  ID3D11RenderTargetView *target = NULL;
  ID3D11ShaderResourceView *source = NULL;
  const Tools *tools = find_tools (device, error);
  gboolean ok = tools &&
      CALL (error, ID3D11Device_CreateRenderTargetView, handle,
          gst_d3d11_memory_get_resource_handle (to->memory), &target_desc, &target) &&
      CALL (error, ID3D11Device_CreateShaderResourceView, handle,
          gst_d3d11_memory_get_resource_handle (from->memory), &source_desc, &source) &&
      run_shaders (device, tools, target, source, &viewport, error);

  release (target);
  release (source);
  return ok;
}
