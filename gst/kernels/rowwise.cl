/* A convolution that loads one row of taps at a time, for a square that would not fit into
 * registers. It follows alpha.clh, and gives what convolution.cl does under neighbourhood.cl.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#define SIDE (2 * RADIUS + 1)

/* Over the taps of four samples side by side. Where neighbourhood.cl fades each tap towards the
 * mean of the visible colours, the sum is faded here. */
typedef struct {
  float4 taps[4], visible[4];
  float4 weights, shares, most;
  float gain;
} Sums;

INLINE void
add_tap (Sums *sums, Run line[3], int plane, int u, float weight)
{
  const float4 alpha =
      AT_LEAST (shift_run (line[0].c[ALPHA], line[1].c[ALPHA], line[2].c[ALPHA], u), CLEAR_WEIGHT);
  const float4 share = alpha * AT_LEAST (fabs (weight), UNUSED_SHARE);

  FOR_EACH_COMPONENT (in, plane, c) {
    const float4 tap = shift_run (line[0].c[c], line[1].c[c], line[2].c[c], u);

    sums->taps[c] += weight * (WEIGHTED && c != ALPHA ? alpha * tap : tap);
    sums->visible[c] += share * tap;
  }
  sums->weights += weight * alpha;
  sums->shares += share;
  sums->most = AT_LEAST (sums->most, alpha * (weight != 0.0f ? 1.0f : UNUSED_SHARE));
  sums->gain += weight;
}

INLINE void
convolve_run (FRAME (out), FRAME (in), int plane, int x, int y, int components, float bias,
    global const float *restrict weights)
{
  Sums sums;

  FOR_EACH (c, 4)
    sums.taps[c] = sums.visible[c] = 0.0f;
  sums.weights = sums.shares = sums.most = sums.gain = 0.0f;
#pragma nounroll
  for (int v = -RADIUS; v <= RADIUS; v++, weights += SIDE) {
    Run line[3];

    ON_EACH (i, 3,
        line[i] = with_alpha (
            PASS (in), plane, x, y + v, i - 1, load_beside (in, plane, x, y + v, i - 1)));
    ON_EACH (u, SIDE, add_tap (&sums, line, plane, u - RADIUS, weights[u]));
  }

  Run run = load_inside (in, plane, x, y, false);
  FOR_EACH_COMPONENT (in, plane, c) {
    const float4 mean = quick_divide (sums.visible[c], sums.shares);
    const float4 faded =
        sums.gain * mean + quick_divide (sums.taps[c] - sums.weights * mean, sums.most);

    if (components >> c & 1)
      run.c[c] = bias + (WEIGHTED && c != ALPHA ? faded : sums.taps[c]);
  }
  store_run (out, plane, x, y, run);
}

kernel void
filter_neighbourhood (
    FRAME (out), FRAME (in), int components, float4 numbers, global const float *restrict weights)
{
  SAME_SIZE (out, in);
  ON_THIS_TILE (in, plane, x, y, 4, 1,
      convolve_run (PASS (out), PASS (in), plane, x, y, components, numbers.x, weights));
}
