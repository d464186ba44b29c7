/* Replaces brightness by a colour from a table of red, green and blue values:
 * clprogram location=gradient-map.cl sampling=rgb params="p,count=2,colours=<0,0,0.4,1,1,0>" */

#include "common.clh"

kernel void
gradient_map (write_only image2d_t dst, read_only image2d_t src, constant float *colours, int count)
{
  float4 colour = read_imagef (src, HERE);
  float position = clamp (LUMA (colour.xyz), 0.0f, 1.0f) * (count - 1);
  int below = (int) position, above = min (below + 1, count - 1);

  colour.xyz = mix (vload3 (below, colours), vload3 (above, colours), position - below);
  write_imagef (dst, HERE, colour);
}
