/* Makes a frame of one field of `now`: its own rows, and estimates of those between them.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#define METHOD_BOB 0
#define METHOD_YADIF 1
#define METHOD_BWDIF 2
/* bwdif for a field that has no neighbour in time. */
#define METHOD_CUBIC 3

/* `past` and `future` are the frames about `now`. `early` and `late` are those two of the three
 * that have the missing rows one field before and one field after. */
#define FRAMES_PARAMETERS FRAME (now), FRAME (past), FRAME (future), FRAME (early), FRAME (late)

/* Beyond the edge, a row of the same field repeats. */
#define FIELD_ROW(plane, y) \
  clamp (y, (y) &1, \
      max (PLANE_HEIGHT (out, plane) - 1 - ((PLANE_HEIGHT (out, plane) - 1 - (y)) & 1), (y) &1))

/* With ALTERNATE, each input is one field. */
#define INPUT_ROW(plane, y) (FIELD_ROW (plane, y) >> ALTERNATE)
#define load_plain_row(f, plane, x, y, beside) \
  (METHOD == METHOD_YADIF ? load_codes (f, plane, x, INPUT_ROW (plane, y), beside) \
                          : load_inside (f, plane, x, INPUT_ROW (plane, y), true))

/* Alpha is estimated beside the colour of every plane, on the same scale, to weight it by. */
#define ALPHA_SCALE ((float) MAX_CODE (out, 0))
#if WEIGHTED
#define load_row(f, plane, x, y, beside) \
  scale_alpha (weigh_run_by (load_plain_row (f, plane, x, y, beside), \
      load_alpha_run (f, plane, (x) + 4 * (beside), INPUT_ROW (plane, y), !ALTERNATE)))
#else
#define load_row load_plain_row
#endif

INLINE Run
scale_alpha (Run run)
{
  run.c[ALPHA] *= ALPHA_SCALE;
  return run;
}

/* The rows about a missing one, as whole codes, so that ties are ties. Index i of a field's own
 * rows is 2i - 3 rows away, and of the missing rows 2i - 4. */
typedef struct {
  float4 now[4], past[2], future[2], early[5], late[5];
} Rows;

INLINE float4
halve (float4 sum)
{
  return 0.5f * sum;
}

/* How far the estimate may stray from the mean in time: as far as the picture moves, and further if
 * that mean would stick out of its column like a comb. */
INLINE float4
find_leeway (const Rows *r, float4 *motion)
{
  float4 above = r->now[1], below = r->now[2], mean = halve (r->early[2] + r->late[2]);
  float4 higher = halve (r->early[1] + r->late[1]) - above,
         lower = halve (r->early[3] + r->late[3]) - below;
  float4 peak = min (min (mean - above, mean - below), max (higher, lower));
  float4 dip = max (max (mean - above, mean - below), min (higher, lower));

  *motion = halve (max (fabs (r->early[2] - r->late[2]),
      max (fabs (r->past[0] - above) + fabs (r->past[1] - below),
          fabs (r->future[0] - above) + fabs (r->future[1] - below))));
  return max (*motion, max (peak, -dip));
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
    detail += (i == 2 ? 5570.0f : i % 2 ? -3801.0f : 1016.0f) * (r->early[i] + r->late[i]);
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

/* A work item makes MISSING missing rows of a run, and copies those beside them. */
kernel void
deinterlace (FRAME (out), FRAMES_PARAMETERS, int missing_parity)
{
  if (!ALTERNATE)
    SAME_SIZE (now, out);
  SAME_SIZE (past, now), SAME_SIZE (future, now), SAME_SIZE (early, now), SAME_SIZE (late, now);

  FOR_THIS_TILE (out, plane, x, top, 4, 2 * MISSING) {
    const int y = top + missing_parity;
    Run own[MISSING + 3], before[MISSING + 1], after[MISSING + 1], sides[MISSING + 1][2];
    Run first[MISSING + 4], second[MISSING + 4];

    FOR_EACH (i, MISSING + 3)
      own[i] = load_row (now, plane, x, y + 2 * i - 3, 0);
    FOR_EACH (i, MISSING + 1) {
      before[i] = load_row (past, plane, x, y + 2 * i - 1, 0);
      after[i] = load_row (future, plane, x, y + 2 * i - 1, 0);
      sides[i][0] = load_row (now, plane, x, y + 2 * i - 1, -1);
      sides[i][1] = load_row (now, plane, x, y + 2 * i - 1, 1);
    }
    FOR_EACH (i, MISSING + 4) {
      first[i] = load_row (early, plane, x, y + 2 * i - 4, 0);
      second[i] = load_row (late, plane, x, y + 2 * i - 4, 0);
    }

    FOR_EACH (row, MISSING) {
      Run result = BLANK_RUN, kept = missing_parity ? own[row + 1] : own[row + 2];

      if (WEIGHTED)
        kept = load_plain_row (now, plane, x, (y + 2 * row) ^ 1, 0);
      FOR_EACH (c, N_COMPONENTS (out)) {
        if (PLANE_OF (out, c) != plane && c != ALPHA)
          continue;

        float4 above[7], below[7], motion;
        Rows r;

        FOR_EACH (i, 5) {
          r.now[min (i, 3)] = own[row + min (i, 3)].c[c];
          r.past[i % 2] = before[row + i % 2].c[c];
          r.future[i % 2] = after[row + i % 2].c[c];
          r.early[i] = first[row + i].c[c];
          r.late[i] = second[row + i].c[c];
        }
        FOR_EACH (i, 7) {
          above[i] = shift_run (sides[row][0].c[c], own[row + 1].c[c], sides[row][1].c[c], i - 3);
          below[i] =
              shift_run (sides[row + 1][0].c[c], own[row + 2].c[c], sides[row + 1][1].c[c], i - 3);
        }

        float4 mean = halve (r.early[2] + r.late[2]), leeway = find_leeway (&r, &motion), estimate;
        if (METHOD == METHOD_BOB) {
          estimate = halve (r.now[1] + r.now[2]);
        } else if (METHOD == METHOD_CUBIC) {
          estimate = interpolate_cubic (&r);
        } else if (METHOD == METHOD_YADIF) {
          estimate = clamp (interpolate_slanted (above, below), mean - leeway, mean + leeway);
        } else {
          estimate = fabs (r.now[1] - r.now[2]) > fabs (r.early[2] - r.late[2])
              ? interpolate_weston (&r)
              : interpolate_cubic (&r);
          estimate = motion < 1.0f ? mean : clamp (estimate, mean - leeway, mean + leeway);
        }
        result.c[c] = estimate * (1.0f / MAX_CODE (out, c == ALPHA ? 0 : c));
        kept.c[c] *= 1.0f / MAX_CODE (out, c);
      }
      store_run (out, plane, x, y + 2 * row, WEIGHTED ? unweigh_run (result) : result);
      store_run (out, plane, x, (y + 2 * row) ^ 1, kept);
    }
  }
}
