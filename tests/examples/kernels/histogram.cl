/* Counts the pixels of each brightness, and can draw the counts:
 * clprogram location=histogram.cl sampling=rgb kernel=count,draw results=r,bins=32 */

#include "common.clh"

#define N_BINS 32

/* A group counts in its own memory first, where there is less of a crowd. */
kernel __attribute__ ((reqd_work_group_size (16, 8, 1))) void
count (global uint *bins, read_only image2d_t src)
{
  local uint own[N_BINS];
  int item = get_local_id (1) * get_local_size (0) + get_local_id (0);

  if (item < N_BINS)
    own[item] = 0;
  barrier (CLK_LOCAL_MEM_FENCE);
  if (all (HERE < get_image_dim (src)))
    atomic_inc (own + min ((int) (N_BINS * LUMA (read_imagef (src, HERE).xyz)), N_BINS - 1));
  barrier (CLK_LOCAL_MEM_FENCE);
  if (item < N_BINS && own[item] > 0)
    atomic_add (bins + item, own[item]);
}

/* A bar of the picture's height stands for a fifth of the pixels. */
kernel void
draw (write_only image2d_t dst, read_only image2d_t src, global const uint *bins)
{
  int2 size = get_image_dim (src);
  float4 colour = read_imagef (src, HERE);

  if ((size.y - HERE.y) * size.x <= 5 * bins[HERE.x * N_BINS / size.x])
    colour.xyz = mix (colour.xyz, 1.0f, 0.6f);
  write_imagef (dst, HERE, colour);
}
