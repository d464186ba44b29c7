/* The least sample, or with VARIANT the greatest, of the neighbours whose bits are in numbers.y,
 * but no further than numbers.x from the centre. neighbourhood.cl runs it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

INLINE float4
operate (float4 taps[3][3], float4 numbers, global const float *restrict unused)
{
  const int chosen = numbers.y;
  float4 centre = taps[1][1], result = centre;

  FOR_EACH (bit, 8) {
    const int i = bit + bit / 4;

    if (chosen >> bit & 1)
      result = VARIANT ? max (result, taps[i / 3][i % 3]) : min (result, taps[i / 3][i % 3]);
  }
  return clamp (result, centre - numbers.x, centre + numbers.x);
}

INLINE float
share_of (int v, int u, float4 numbers, global const float *restrict unused)
{
  const int i = 3 * v + u;

  return i == 4 || (int) numbers.y >> (i - i / 5) & 1;
}
