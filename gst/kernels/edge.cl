/* The gradient's length, times numbers.x, plus numbers.y. neighbourhood.cl runs it.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#define OPERATOR_SOBEL 0
#define OPERATOR_ROBERTS 2

INLINE float4
operate (float4 t[3][3], float4 numbers, global const float *restrict unused)
{
  const float middle = VARIANT == OPERATOR_SOBEL ? 2.0f : 1.0f;
  float4 falling = t[2][2] - t[0][0], rising = t[0][2] - t[2][0];
  float4 a = falling + rising + middle * (t[1][2] - t[1][0]);
  float4 b = falling - rising + middle * (t[2][1] - t[0][1]);

  if (VARIANT == OPERATOR_ROBERTS) {
    a = t[1][1] - t[2][2];
    b = t[1][2] - t[2][1];
  }
  return quick_sqrt (a * a + b * b) * numbers.x + numbers.y;
}

INLINE float
share_of (int v, int u, float4 numbers, global const float *restrict unused)
{
  return VARIANT != OPERATOR_ROBERTS || (v > 0 && u > 0);
}
