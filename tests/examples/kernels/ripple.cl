/* Rings run out from the middle: clprogram location=ripple.cl params=p,depth=0.01
 * It only moves samples, so it works on each plane as it is. */

#include "common.clh"

kernel void
ripple (write_only image2d_t dst, read_only image2d_t src, float time, float depth)
{
  float2 push = normalize (FROM_MIDDLE) * sin (60.0f * length (FROM_MIDDLE) - 6.0f * time);

  write_imagef (dst, HERE, read_imagef (src, smooth, PLACE + depth * push));
}
