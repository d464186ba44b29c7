/* Film grain from a tile that jumps with each frame, strongest in the middle tones:
 * clprogram location=grain.cl sampling=rgb textures=t,tile=grain.png params=p,strength=0.15 */

#include "common.clh"

kernel void
grain (write_only image2d_t dst, read_only image2d_t src, read_only image2d_t tile, uint index,
    float strength)
{
  uint2 at =
      (convert_uint2 (HERE) + index * (uint2) (37, 59)) % convert_uint2 (get_image_dim (tile));
  float speck = read_imagef (tile, convert_int2 (at)).x - 0.5f;
  float4 colour = read_imagef (src, HERE);
  float luma = LUMA (colour.xyz);

  colour.xyz += strength * speck * 4.0f * luma * (1.0f - luma);
  write_imagef (dst, HERE, colour);
}
