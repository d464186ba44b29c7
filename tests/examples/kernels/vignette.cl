/* Darkens the corners: clprogram location=vignette.cl sampling=rgb params=p,strength=1.5 */

#include "common.clh"

kernel void
vignette (write_only image2d_t dst, read_only image2d_t src, float strength)
{
  float4 colour = read_imagef (src, HERE);

  colour.xyz *= exp (-strength * dot (FROM_MIDDLE, FROM_MIDDLE));
  write_imagef (dst, HERE, colour);
}
