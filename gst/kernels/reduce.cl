/* Makes a small picture of floats from the component COMPONENT of a frame.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

kernel void
reduce (FRAME (in), global float *small, int2 size, int factor)
{
  const int x = get_global_id (0), y = get_global_id (1);
  float sum = 0.0f;

  if (x >= size.x || y >= size.y)
    return;
  for (int v = 0; v < factor; v++)
    for (int u = 0; u < factor; u++)
      sum += load_sample (in, COMPONENT, x * factor + u, y * factor + v);
  small[y * size.x + x] = sum / (factor * factor);
}
