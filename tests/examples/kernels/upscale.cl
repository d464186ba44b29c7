/* Doubles the size by Lanczos, one axis at a time, and then takes out the ringing:
 * clprogram location=upscale.cl kernel=widen,heighten,dering sizes="s,wide=<1,0.5>"
 *     ! video/x-raw,width=TWICE,height=TWICE */

#include "common.clh"

/* For an output texel that lies a quarter after the third of six. An even one mirrors them. */
constant float taps[6] = { 0.03011f, -0.13327f, 0.89277f, 0.27101f, -0.06800f, 0.00738f };

/* From the input texel under an output texel to its tap @i. */
#define OFFSET(position, i) ((position) % 2 ? (i) -2 : 2 - (i))

kernel void
widen (write_only image2d_t wide, read_only image2d_t src)
{
  float4 sum = 0.0f;

  for (int i = 0; i < 6; i++)
    sum += taps[i] * read_imagef (src, nearest, (int2) (HERE.x / 2 + OFFSET (HERE.x, i), HERE.y));
  write_imagef (wide, HERE, sum);
}

kernel void
heighten (write_only image2d_t large, read_only image2d_t wide)
{
  float4 sum = 0.0f;

  for (int i = 0; i < 6; i++)
    sum += taps[i] * read_imagef (wide, nearest, (int2) (HERE.x, HERE.y / 2 + OFFSET (HERE.y, i)));
  write_imagef (large, HERE, sum);
}

/* Keeps each texel between the four of the input that are around it. */
kernel void
dering (write_only image2d_t dst, read_only image2d_t large, read_only image2d_t src)
{
  float4 low = 1.0f, high = 0.0f;

  for (int i = 0; i < 4; i++) {
    float4 texel = read_imagef (src, nearest, ((HERE - 1) >> 1) + (int2) (i % 2, i / 2));

    low = min (low, texel);
    high = max (high, texel);
  }
  write_imagef (dst, HERE, clamp (read_imagef (large, HERE), low, high));
}
