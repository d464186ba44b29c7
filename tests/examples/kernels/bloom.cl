/* Makes bright things glow, in three passes:
 * clprogram location=bloom.cl sampling=rgb kernel=bright,blur,glow sizes=s,bright=0.25,blur=0.25
 *     params=p,threshold=0.8,strength=2 */

#include "common.clh"

#define RADIUS 6
#define WIDE 16
#define HIGH 8

/* For a sigma of 3. */
constant float weights[2 * RADIUS + 1] = { 0.018544f, 0.034167f, 0.056332f, 0.083109f, 0.109719f,
  0.129618f, 0.137023f, 0.129618f, 0.109719f, 0.083109f, 0.056332f, 0.034167f, 0.018544f };

/* The light above the threshold, from four samples that each cover 2×2 pixels. */
kernel void
bright (write_only image2d_t dst, read_only image2d_t src, float threshold)
{
  float2 reach = 0.25f / convert_float2 (get_image_dim (dst));
  float4 sum = 0.0f;

  for (int y = -1; y <= 1; y += 2) {
    for (int x = -1; x <= 1; x += 2)
      sum += max (read_imagef (src, smooth, PLACE + reach * (float2) (x, y)) - threshold, 0.0f);
  }
  write_imagef (dst, HERE, sum / 4.0f);
}

/* A Gaussian, across and then down, in the memory of a group. */
kernel __attribute__ ((reqd_work_group_size (WIDE, HIGH, 1))) void
blur (write_only image2d_t dst, read_only image2d_t bright)
{
  local float4 tile[HIGH + 2 * RADIUS][WIDE + 2 * RADIUS], across[HIGH + 2 * RADIUS][WIDE];
  int2 own = (int2) (get_local_id (0), get_local_id (1)), corner = HERE - own - RADIUS;
  float4 sum = 0.0f;

  for (int y = own.y; y < HIGH + 2 * RADIUS; y += HIGH) {
    for (int x = own.x; x < WIDE + 2 * RADIUS; x += WIDE)
      tile[y][x] = read_imagef (bright, nearest, corner + (int2) (x, y));
  }
  barrier (CLK_LOCAL_MEM_FENCE);
  for (int y = own.y; y < HIGH + 2 * RADIUS; y += HIGH) {
    float4 row = 0.0f;

    for (int i = 0; i <= 2 * RADIUS; i++)
      row += weights[i] * tile[y][own.x + i];
    across[y][own.x] = row;
  }
  barrier (CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i <= 2 * RADIUS; i++)
    sum += weights[i] * across[own.y + i][own.x];
  write_imagef (dst, HERE, sum);
}

kernel void
glow (write_only image2d_t dst, read_only image2d_t src, read_only image2d_t blur, float strength)
{
  float4 colour = read_imagef (src, HERE);

  colour.xyz += strength * read_imagef (blur, smooth, PLACE).xyz;
  write_imagef (dst, HERE, colour);
}
