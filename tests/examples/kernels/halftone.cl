/* Prints the picture in dots of ink:
 * clprogram location=halftone.cl sampling=rgb params="p,pitch=6,ink=<0.1,0.1,0.3,1>" */

#include "common.clh"

kernel void
halftone (write_only image2d_t dst, read_only image2d_t src, float pitch, float4 ink)
{
  float2 slanted = (float2) (HERE.x + HERE.y, HERE.x - HERE.y) * (M_SQRT1_2_F / pitch);
  float from_dot = pitch * distance (slanted, round (slanted));
  float radius = 0.6f * pitch * sqrt (fmax (1.0f - LUMA (read_imagef (src, HERE).xyz), 0.0f));

  write_imagef (dst, HERE, mix (ink, (float4) 1.0f, clamp (from_dot - radius + 0.5f, 0.0f, 1.0f)));
}
