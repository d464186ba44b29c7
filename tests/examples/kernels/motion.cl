/* Shows what has changed since the last frame of YUV video, in white on black:
 * clprogram location=motion.cl params=p,gain=20 */

#include "common.clh"

kernel void
motion (write_only image2d_t dst, read_only image2d_t src, read_only image2d_t previous, int plane,
    float gain)
{
  float4 change = fabs (read_imagef (src, HERE) - read_imagef (previous, HERE));

  write_imagef (dst, HERE, plane == 0 ? gain * change : plane == 3 ? 1.0f : 0.5f);
}
