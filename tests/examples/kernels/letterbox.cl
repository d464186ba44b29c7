/* A frame as a neural network's input, in three planes of floats, with grey bars. See tensor.py:
 * clprogram location=letterbox.cl sampling=rgb sizes=s,letterbox=640x640 results=r,tensor=1228800
 *     params="p,mean=<0,0,0>,deviation=<1,1,1>" */

#include "common.clh"

kernel void
letterbox (global float *tensor, read_only image2d_t src, float3 mean, float3 deviation)
{
  int2 size = (int2) (get_global_size (0), get_global_size (1));
  float2 zoom = convert_float2 (size) / convert_float2 (get_image_dim (src));
  float2 place = (PLACE - 0.5f) * zoom / min (zoom.x, zoom.y) + 0.5f;
  bool is_inside = all (place >= 0.0f && place < 1.0f);
  float3 colour = is_inside ? read_imagef (src, smooth, place).xyz : (float3) (114.0f / 255.0f);
  int at = HERE.y * size.x + HERE.x, plane = size.x * size.y;

  colour = (colour - mean) / deviation;
  tensor[at] = colour.x;
  tensor[at + plane] = colour.y;
  tensor[at + 2 * plane] = colour.z;
}
