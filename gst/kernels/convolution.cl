/* A weighted sum, plus numbers.x. neighbourhood.cl runs it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

INLINE float4
operate (float4 taps[2 * RADIUS + 1][2 * RADIUS + 1], float4 numbers,
    global const float *restrict weights)
{
  float4 sum = numbers.x;

  FOR_EACH (v, 2 * RADIUS + 1)
    FOR_EACH (u, 2 * RADIUS + 1)
      sum += *weights++ * taps[v][u];
  return sum;
}

INLINE float
share_of (int v, int u, float4 numbers, global const float *restrict weights)
{
  return fabs (weights[v * (2 * RADIUS + 1) + u]);
}
