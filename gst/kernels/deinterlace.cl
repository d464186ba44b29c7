/* Makes a frame of one field of `now`: its own rows, and estimates of those between them.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#define METHOD_BOB 0
#define METHOD_YADIF 1
#define METHOD_BWDIF 2
/* bwdif for a field that has no neighbour in time. */
#define METHOD_CUBIC 3
#define LOOKS_IN_TIME (METHOD == METHOD_YADIF || METHOD == METHOD_BWDIF)

/* `past` and `future` are the frames about `now`. `early` and `late` are those two of the three
 * that have the missing rows one field before and one field after. */
#define FRAMES_PARAMETERS FRAME (now), FRAME (past), FRAME (future), FRAME (early), FRAME (late)
#define FRAMES PASS (now), PASS (past), PASS (future), PASS (early), PASS (late)

/* Beyond the edge, a row of the same field repeats. */
#define FIELD_ROW(plane, y) \
  clamp (y, (y) &1, \
      max (PLANE_HEIGHT (out, plane) - 1 - ((PLANE_HEIGHT (out, plane) - 1 - (y)) & 1), (y) &1))

/* With ALTERNATE, each input is one field. */
#define INPUT_ROW(plane, y) (FIELD_ROW (plane, y) >> ALTERNATE)

/* Alpha is estimated beside the colour of every plane, on the same scale, to weight it by. */
#define ALPHA_SCALE ((float) MAX_CODE (out, 0))

INLINE Run
weigh_row (Run run, float4 alpha)
{
  run = weigh_run_by (run, alpha);
  run.c[ALPHA] *= ALPHA_SCALE;
  return run;
}

#if BY_TEXELS
/* Only the first texel of each run is stored, so the compiler drops the work for the others. Only
 * load_wide_row, for yadif's look sideways, gives those their own values. */
#define load_plain_row(f, plane, x, y, beside) \
  in_codes (spread (load_texel (f, plane, x, INPUT_ROW (plane, y))), false)
#define load_row(f, plane, x, y, beside) \
  in_codes (spread (load_texel (f, plane, x, INPUT_ROW (plane, y))), WEIGHTED)
#define load_wide_row(f, plane, x, y, beside) \
  in_codes (load_four_texels (f, plane, (x) + 4 * (beside), INPUT_ROW (plane, y)), WEIGHTED)
#define store_row(plane, x, y, run) store_texel (out, plane, x, y, texel_of (run, 0))

INLINE Run
spread (float4 texel)
{
  return run_of (texel, texel, texel, texel);
}

INLINE Run
in_codes (Run run, bool weighs)
{
  const float4 alpha = run.c[ALPHA];

  FOR_EACH (c, N_COMPONENTS (out))
    run.c[c] = run.c[c] * (float) MAX_CODE (out, c) + WHOLE - WHOLE;
  return weighs ? weigh_row (run, alpha) : run;
}
#else
#define load_plain_row(f, plane, x, y, beside) \
  (METHOD == METHOD_YADIF ? load_codes (f, plane, x, INPUT_ROW (plane, y), beside) \
                          : load_inside (f, plane, x, INPUT_ROW (plane, y), true))
#if WEIGHTED
#define load_row(f, plane, x, y, beside) \
  weigh_row (load_plain_row (f, plane, x, y, beside), \
      load_alpha_run (f, plane, (x) + 4 * (beside), INPUT_ROW (plane, y), !ALTERNATE))
#else
#define load_row load_plain_row
#endif
#define load_wide_row load_row
#define store_row(plane, x, y, run) store_run (out, plane, x, y, run)
#endif

/* What a work item keeps of the rows that it loads, as whole codes, so that ties are ties. Counted
 * from its first missing row, `own` starts 3 rows above, `sums` 4, `changes` too, and the other
 * rows 1.
 */
typedef struct {
  Run own[MISSING + 3], left[MISSING + 1], right[MISSING + 1];
  Run sums[MISSING + 4], changes[MISSING + 4]; /* of `early` and `late` */
  Run to_past[MISSING + 1], to_future[MISSING + 1]; /* how far those are from `now` */
  Run drifts[MISSING]; /* the greater of those, summed about each missing row */
} Window;

/* One component of that, about one missing row. */
typedef struct {
  float4 now[4], sums[5], change, motion;
} Rows;

INLINE float4
halve (float4 sum)
{
  return 0.5f * sum;
}

/* How far the estimate may stray from the mean in time: as far as the picture moves, and further if
 * that mean would stick out of its column like a comb. */
INLINE float4
find_leeway (const Rows *r)
{
  float4 above = r->now[1], below = r->now[2], mean = halve (r->sums[2]);
  float4 higher = halve (r->sums[1]) - above, lower = halve (r->sums[3]) - below;
  float4 peak = min (min (mean - above, mean - below), max (higher, lower));
  float4 dip = max (max (mean - above, mean - below), min (higher, lower));

  return max (r->motion, max (peak, -dip));
}

/* bwdif's filters come from the BBC's Weston three-field deinterlacer. */
INLINE float4
interpolate_cubic (const Rows *r)
{
  return (5077.0f * (r->now[1] + r->now[2]) - 981.0f * (r->now[0] + r->now[3])) * 0x1p-13f;
}

INLINE float4
interpolate_weston (const Rows *r)
{
  float4 detail = 0.0f;

  FOR_EACH (i, 5)
    detail += (i == 2 ? 5570.0f : i % 2 ? -3801.0f : 1016.0f) * r->sums[i];
  return (0.25f * detail + 4309.0f * (r->now[1] + r->now[2]) - 213.0f * (r->now[0] + r->now[3])) *
      0x1p-13f;
}

/* yadif follows the slant, of up to two columns each way, along which the rows above and below
 * agree best. They have the shifts -3 to 3. */
INLINE float4
interpolate_slanted (const float4 above[7], const float4 below[7])
{
  float4 costs[5], estimate = halve (above[3] + below[3]);

  FOR_EACH (slant, 5) {
    costs[slant] = 0.0f;
    FOR_EACH (k, 3)
      costs[slant] += fabs (above[slant + k] - below[4 - slant + k]);
  }

  float4 least = costs[2] - 1.0f;
  FOR_EACH (side, 2) {
    int4 is_better = -1;

    FOR_EACH (step, 2) {
      const int slant = side ? 3 + step : 1 - step;

      is_better &= costs[slant] < least;
      least = is_better ? costs[slant] : least;
      estimate = is_better ? halve (above[slant + 1] + below[5 - slant]) : estimate;
    }
  }
  return estimate;
}

INLINE Run
find_distance (Run a, Run b)
{
  FOR_EACH (c, 4)
    a.c[c] = fabs (a.c[c] - b.c[c]);
  return a;
}

/* Each pair is reduced as soon as it is loaded, which is what makes a tile fit into registers. */
INLINE void
load_missing_row (Window *w, FRAMES_PARAMETERS, FRAME (out), int plane, int x, int y, int i)
{
  const Run first = load_row (early, plane, x, y, 0), second = load_row (late, plane, x, y, 0);

  w->changes[i] = find_distance (first, second);
  FOR_EACH (c, 4)
    w->sums[i].c[c] = first.c[c] + second.c[c];
}

INLINE void
load_near_row (Window *w, FRAMES_PARAMETERS, FRAME (out), int plane, int x, int y, int i)
{
  w->to_past[i] = find_distance (load_row (past, plane, x, y, 0), w->own[i + 1]);
  w->to_future[i] = find_distance (load_row (future, plane, x, y, 0), w->own[i + 1]);
  FOR_EACH (c, 4)
    if (i > 0)
      w->drifts[i - 1].c[c] = max (w->to_past[i - 1].c[c] + w->to_past[i].c[c],
          w->to_future[i - 1].c[c] + w->to_future[i].c[c]);
  if (METHOD == METHOD_YADIF) {
    w->left[i] = load_wide_row (now, plane, x, y, -1);
    w->right[i] = load_wide_row (now, plane, x, y, 1);
    if (BY_TEXELS)
      w->own[i + 1] = load_wide_row (now, plane, x, y, 0);
  }
}

INLINE float4
estimate_sideways (const Window *w, int row, int c)
{
  float4 above[7], below[7];

  FOR_EACH (i, 7) {
    above[i] = shift_run (w->left[row].c[c], w->own[row + 1].c[c], w->right[row].c[c], i - 3);
    below[i] =
        shift_run (w->left[row + 1].c[c], w->own[row + 2].c[c], w->right[row + 1].c[c], i - 3);
  }
  return interpolate_slanted (above, below);
}

INLINE float4
estimate (const Window *w, int row, int c)
{
  Rows r;

  FOR_EACH (i, 4)
    r.now[i] = w->own[row + i].c[c];
  if (METHOD == METHOD_BOB)
    return halve (r.now[1] + r.now[2]);
  if (METHOD == METHOD_CUBIC)
    return interpolate_cubic (&r);

  FOR_EACH (i, 5)
    r.sums[i] = w->sums[row + i].c[c];
  r.change = w->changes[row + 2].c[c];
  r.motion = halve (max (r.change, w->drifts[row].c[c]));

  const float4 mean = halve (r.sums[2]), leeway = find_leeway (&r);
  if (METHOD == METHOD_YADIF)
    return clamp (estimate_sideways (w, row, c), mean - leeway, mean + leeway);

  const float4 guess =
      fabs (r.now[1] - r.now[2]) > r.change ? interpolate_weston (&r) : interpolate_cubic (&r);
  return r.motion < 1.0f ? mean : clamp (guess, mean - leeway, mean + leeway);
}

/* Stores the missing row @y, and the field's own row beside it. */
INLINE void
store_rows (const Window *w, FRAME (out), FRAME (now), int plane, int x, int y, int row)
{
  Run result = BLANK_RUN, kept;

  FOR_EACH (c, 4)
    kept.c[c] = y & 1 ? w->own[row + 1].c[c] : w->own[row + 2].c[c];
  if (WEIGHTED)
    kept = load_plain_row (now, plane, x, y ^ 1, 0);
  ON_EACH (c, N_COMPONENTS (out),
      if (PLANE_OF (out, c) == plane || c == ALPHA) result.c[c] =
          estimate (w, row, c) * (1.0f / MAX_CODE (out, c == ALPHA ? 0 : c)));
  FOR_EACH_COMPONENT (out, plane, c)
    kept.c[c] *= 1.0f / MAX_CODE (out, c);
  store_row (plane, x, y, WEIGHTED ? unweigh_run (result) : result);
  store_row (plane, x, y ^ 1, kept);
}

/* @y is the first missing row. */
INLINE void
make_rows (FRAME (out), FRAMES_PARAMETERS, int plane, int x, int y)
{
  Window w;

  ON_EACH (i, MISSING + 3, w.own[i] = load_row (now, plane, x, y + 2 * i - 3, 0));
#if LOOKS_IN_TIME
  ON_EACH (i, MISSING + 1, load_near_row (&w, FRAMES, PASS (out), plane, x, y + 2 * i - 1, i));
  ON_EACH (i, MISSING + 4, load_missing_row (&w, FRAMES, PASS (out), plane, x, y + 2 * i - 4, i));
#endif
  ON_EACH (row, MISSING, store_rows (&w, PASS (out), PASS (now), plane, x, y + 2 * row, row));
}

/* A work item makes MISSING missing rows of a run, or with BY_TEXELS of a texel, and copies those
 * beside them. */
kernel void
deinterlace (FRAME (out), FRAMES_PARAMETERS, int missing_parity)
{
  if (!ALTERNATE)
    SAME_SIZE (now, out);
  SAME_SIZE (past, now), SAME_SIZE (future, now), SAME_SIZE (early, now), SAME_SIZE (late, now);

  ON_THIS_TILE (out, plane, x, top, BY_TEXELS ? 1 : 4, 2 * MISSING,
      make_rows (PASS (out), FRAMES, plane, x, top + missing_parity));
}
