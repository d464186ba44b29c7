/* Shows whether a launch through another API finds what it would under OpenCL.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

kernel void
probe (global int4 *found, int16 vector)
{
  local int shared[8];
  const int own = get_local_id (1) * get_local_size (0) + get_local_id (0);
  const int index = get_global_id (1) * get_global_size (0) + get_global_id (0);

  shared[own] = index;
  barrier (CLK_LOCAL_MEM_FENCE);
  found[index] = (int4) (index, 10 * get_global_size (1) + get_global_size (0),
      10 * get_num_groups (1) + get_num_groups (0), shared[own ^ 1] ^ vector.sf);
}
