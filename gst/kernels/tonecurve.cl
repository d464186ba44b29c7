/* Makes the table of a tone curve, in one work group. It follows colour.clh and tones.clh.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

/* As in tonecurve.h. docs/colour.md has the formulas. */
#define BT2390 0
#define SPLINE 1
#define HABLE 2
#define MOBIUS 3
#define REINHARD 4
#define GAMMA 5
#define LINEAR 6

/* The mean PQ signal changes by more than this from one frame to the next only at a cut. */
#define CUT 0.05f
/* How long the peak takes to follow, in seconds. While it lags behind a rise, highlights clip. */
#define RISING_TIME 0.5f
#define FALLING_TIME 2.0f
#define UNIT 65535.0f

/* BT.2390's EETF, in PQ signals divided by that of the peak: straight up to a knee, and then a
 * Hermite spline that ends flat. */
INLINE Lanes
bt2390 (Lanes x, float top, float offset)
{
  const float knee = clamp ((1.0f + offset) * top - offset, 0.0f, 0.9999f);
  const Lanes t = (x - knee) / (1.0f - knee);
  const Lanes bent =
      knee + (1.0f - knee) * t * (1.0f - t) * (1.0f - t) + (top - knee) * t * t * (3.0f - 2.0f * t);

  return x <= knee ? x : AT_MOST (bent, top);
}

/* The Möbius transformation that leaves @knee with the slope 1 and takes @peak to @top. It keeps a
 * slope there, and so keeps highlights apart. */
INLINE Lanes
mobius (Lanes x, float knee, float peak, float top)
{
  const Lanes over = x - knee;

  return over <= 0.0f ? x
                      : knee + over / (1.0f + over * (1.0f / (top - knee) - 1.0f / (peak - knee)));
}

/* John Hable's filmic curve, with the constants that he published, as one fraction. */
INLINE Lanes
hable (Lanes x)
{
  const float a = 0.15f, b = 0.5f, c = 0.1f, d = 0.2f, e = 0.02f, f = 0.3f;

  return x * (a * (f - e) * x + b * (c * f - e)) / (f * (x * (a * x + b) + d * f));
}

/* @x, @peak and the result are 1 at @target, which is PQ's light. */
INLINE Lanes
apply_curve (Lanes x, int kind, float p, float peak, float target)
{
  const float toe = 0.05f, bend = 1.0f / fmin (p, 1.0f) - 1.0f;

  if (kind == BT2390 || kind == SPLINE) {
    const float range = pq_from_light (peak * target).s0, top = pq_from_light (target).s0 / range;
    Lanes signal = pq_from_light (x * target) / range;

    signal = kind == BT2390 ? bt2390 (signal, top, p)
                            : mobius (signal, fmin (p, 0.99f) * top, 1.0f, top);
    return pq_to_light (range * signal) / target;
  }
  if (kind == HABLE)
    return hable (x) / hable (peak);
  if (kind == MOBIUS)
    return mobius (x, fmin (p, 0.99f), peak, 1.0f);
  if (kind == REINHARD)
    return x / (x + bend + TINY) * (peak + bend) / peak;
  if (kind == GAMMA)
    return power (AT_LEAST (x, toe) / peak, 1.0f / p) * AT_MOST (x / toe, 1.0f);
  return kind == LINEAR ? p * x / peak : p * x;
}

/* With @n_rows from peak.cl, the curve is for their peak. @history has the peak so far and the last
 * mean, from @elapsed seconds ago; it is of no use if that is negative. */
kernel void
make_tone_curve (global float2 *table, int kind, float parameter, float peak_light, float target,
    global const float2 *rows, int n_rows, global float2 *history, float elapsed)
{
  local int most, sum;
  local float2 now;

  if (get_local_id (0) == 0)
    most = sum = 0;
  barrier (CLK_LOCAL_MEM_FENCE);
  for (int i = get_local_id (0); i < n_rows; i += get_local_size (0)) {
    atomic_max (&most, (int) (rows[i].x * UNIT + 0.5f));
    atomic_add (&sum, (int) (rows[i].y * UNIT + 0.5f));
  }
  barrier (CLK_LOCAL_MEM_FENCE);
  if (get_local_id (0) == 0 && n_rows > 0) {
    float2 frame = (float2) (most, (float) sum / n_rows) * (1 / UNIT);

    if (elapsed >= 0.0f && fabs (frame.y - history->y) < CUT)
      frame.x = mix (frame.x, history->x,
          exp (-elapsed / (frame.x > history->x ? RISING_TIME : FALLING_TIME)));
    *history = now = frame;
  }
  barrier (CLK_LOCAL_MEM_FENCE);

  const float peak = fmax ((n_rows > 0 ? pq_to_light (now.x).s0 : peak_light) / target, 1.0f);

  if (get_local_id (0) == 0)
    table[0] = TONE_STEPS * rsqrt (peak);

  /* Each line runs between the square roots of the curve, half a step to either side. */
  for (int first = N_LANES * get_local_id (0); first <= TONE_STEPS;
       first += N_LANES * get_local_size (0)) {
    const Lanes steps = (float) first + LANE_NUMBERS;
    Lanes ends[2], roots[2];

    FOR_EACH (i, 2) {
      ends[i] = clamp (steps + (i - 0.5f), 0.0f, (float) TONE_STEPS);

      const Lanes root = ends[i] * (1.0f / TONE_STEPS);
      roots[i] = sqrt (SATURATE (apply_curve (root * root * peak, kind, parameter, peak, target)));
    }

    const Lanes start = steps > 0.0f ? roots[0] : 0.0f,
                slope = (roots[1] - start) / (ends[1] - ends[0]);
    const Lanes intercept = start - slope * ends[0];

#define STORE_LINE(lane) table[1 + (int) steps.lane] = (float2) (intercept.lane, slope.lane)
    ALL_LANES (STORE_LINE);
  }
}
