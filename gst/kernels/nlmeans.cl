/* Non-local means (Buades, Coll and Morel, 2005). It follows alpha.clh.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

/* A work item takes ROWS rows of WIDE columns. For each offset it sums the squared differences down
 * its own columns, and gets the sums of the patches' other columns from its neighbours, through
 * local memory, which is what limits the speed. The HELPERS items at either end of a group only
 * supply such sums. */
#define COLUMN (ROWS + 2 * PATCH)
#define HELPERS ((PATCH + WIDE - 1) / WIDE)
#define load_here(c, x, y) pick (load_texel (in, plane, x, y), c)

/* With WEIGHTED, a colour counts by its alpha. A difference counts by the lesser alpha of its two
 * pixels over that of the pixel being made, so an even alpha changes nothing. */
#define alpha_here(c, x, y) \
  (WEIGHTED && (c) != ALPHA ? load_alpha (PASS (in), plane, x, y, false) : 1.0f)

#if DEVICE_IS_CPU
#define EXP2 native_exp2
#else
#define EXP2(x) quick_exp2 ((float4) (x)).s0
#endif
#define FOR_EACH_PIXEL(i, k) \
  FOR_EACH (i, ROWS) \
    FOR_EACH (k, WIDE)

/* The sum of column @k of a row, where this item's @own columns are 0 to WIDE - 1. */
INLINE float
column_at (local const float *row, const float own[WIDE], int k)
{
  const int item = (k + HELPERS * WIDE) / WIDE - HELPERS;

  return item == 0 ? own[k] : row[(k - item * WIDE) * GROUP + item];
}

/* The patches of a row have their middle columns in common. */
INLINE float
sum_patch (local const float *row, const float own[WIDE], int k)
{
  float sum = -0.0f;

  FOR_EACH (pass, 2)
    FOR_EACH (i, 2 * PATCH + 1) {
      const int column = k + i - PATCH;

      if ((column >= WIDE - 1 - PATCH && column <= PATCH) == (pass == 0))
        sum += column_at (row, own, column);
    }
  return sum;
}

INLINE void
denoise_plane (FRAME (out), FRAME (in), int plane, int y, int reach, float sharpness,
    int components, local float *shared)
{
  const int lane = get_local_id (0), middle = clamp (lane, HELPERS, GROUP - 1 - HELPERS);
  const int x = WIDE * (get_group_id (0) * (GROUP - 2 * HELPERS) + lane - HELPERS);
  float4 results[ROWS][WIDE];
  int turn = 0;

  FOR_EACH_PIXEL (i, k)
    results[i][k] = BLANK_TEXEL;

/* Several copies of a loop with a barrier take Intel's compiler seconds to build, and PoCL minutes.
 */
#if DEVICE_IS_CPU || (GST_CL_FEW_REGISTERS && N_PLANES(in) == 1)
#pragma nounroll
  for (int c = 0; c < N_COMPONENTS (in); c++)
#else
  FOR_EACH_COMPONENT (in, plane, c)
#endif
  {
    const int radius = components >> c & 1 && PLANE_OF (in, c) == plane ? reach : 0;
    float own[COLUMN][WIDE], sums[ROWS][WIDE], weights[ROWS][WIDE];
    float own_alpha[COLUMN][WIDE], scales[ROWS][WIDE];

    FOR_EACH (i, COLUMN)
      FOR_EACH (k, WIDE) {
        own[i][k] = load_here (c, x + k, y + i - PATCH);
        own_alpha[i][k] = alpha_here (c, x + k, y + i - PATCH);
      }
    /* A clear pixel takes the mean of the visible ones, and keeps its colour if there is none. */
    FOR_EACH_PIXEL (i, k) {
      scales[i][k] = own_alpha[i + PATCH][k] > 0.0f ? sharpness / own_alpha[i + PATCH][k] : 0.0f;
      sums[i][k] = WEIGHTED ? CLEAR_WEIGHT * own[i + PATCH][k] : 0.0f;
      weights[i][k] = WEIGHTED ? CLEAR_WEIGHT : 0.0f;
    }

    for (int dx = -radius; dx <= radius; dx++) {
      float other[COLUMN][WIDE], other_alpha[COLUMN][WIDE], limits[WIDE];

      /* One step down the offsets needs one new row. A weight below 1/255 counts as none. */
      FOR_EACH (k, WIDE) {
        FOR_EACH (i, COLUMN - 1) {
          other[i + 1][k] = load_here (c, x + k + dx, y + i - PATCH - radius);
          other_alpha[i + 1][k] = alpha_here (c, x + k + dx, y + i - PATCH - radius);
        }
        limits[k] = (uint) (x + k + dx) < (uint) PLANE_WIDTH (in, plane) ? 7.9943534f : -INFINITY;
      }
      for (int dy = -radius; dy <= radius; dy++) {
        local float *published = shared + (turn ^= 1) * ROWS * WIDE * GROUP;
        float columns[ROWS][WIDE];

        FOR_EACH (k, WIDE) {
          float differences[COLUMN], weighted[COLUMN], sum = 0.0f;

          FOR_EACH (i, COLUMN) {
            other[i][k] =
                i + 1 < COLUMN ? other[i + 1][k] : load_here (c, x + k + dx, y + i - PATCH + dy);
            other_alpha[i][k] = i + 1 < COLUMN ? other_alpha[i + 1][k]
                                               : alpha_here (c, x + k + dx, y + i - PATCH + dy);
            weighted[i] = differences[i] = own[i][k] - other[i][k];
            if (WEIGHTED)
              weighted[i] *= AT_MOST (own_alpha[i][k], other_alpha[i][k]);
            sum += weighted[i] * differences[i];
            if (i >= 2 * PATCH) {
              const int row = i - 2 * PATCH;

              published[(row * WIDE + k) * GROUP + lane] = columns[row][k] = sum;
              sum -= weighted[row] * differences[row];
            }
          }
        }
        barrier (CLK_LOCAL_MEM_FENCE);

        FOR_EACH_PIXEL (i, k) {
          const float distance = sum_patch (published + i * WIDE * GROUP + middle, columns[i], k);
          /* A faint pixel magnifies the rounding of the running sums, which can be negative. */
          const float exponent =
              WEIGHTED ? scales[i][k] * AT_LEAST (distance, 0.0f) : sharpness * distance;

          if (exponent < limits[k] & (uint) (y + i + dy) < (uint) PLANE_HEIGHT (in, plane)) {
            float weight = EXP2 (-exponent) * (WEIGHTED ? other_alpha[i + PATCH][k] : 1.0f);

            sums[i][k] += weight * other[i + PATCH][k];
            weights[i][k] += weight;
          }
        }
      }
    }
    FOR_EACH_PIXEL (i, k)
      results[i][k] = replace (results[i][k], c, sums[i][k] / weights[i][k]);
  }
  if (lane == middle)
    FOR_EACH_PIXEL (i, k)
      store_texel (out, plane, x + k, y + i, results[i][k]);
}

/* The planes in the mask PLANES, which is one or all, are stacked along the second dimension. It
 * counts backwards, so that a plane of two components, which takes longest, starts first. */
kernel __attribute__ ((reqd_work_group_size (GROUP, 1, 1))) void
denoise (FRAME (out), FRAME (in), int reach, float sharpness, int components)
{
  local float shared[2 * ROWS * WIDE * GROUP];
  const int left = WIDE * get_group_id (0) * (GROUP - 2 * HELPERS),
            row = get_num_groups (1) - 1 - get_group_id (1);

#define TOP(plane) ((row - (PLANES & 1) * TILE_ROWS_BEFORE (in, plane, ROWS)) * ROWS)
#define IS_MINE(plane) \
  (PLANES == 1 << (plane) || \
      (PLANES >> (plane) &1 && (uint) TOP (plane) < PLANE_HEIGHT (in, plane) && \
          left < PLANE_WIDTH (in, plane)))
#define DENOISE(plane) \
  (IS_MINE (plane) ? denoise_plane (PASS (out), PASS (in), plane, TOP (plane), reach, sharpness, \
                         components, shared) \
                   : (void) 0)
  FOUR_TIMES (DENOISE, 0);
}
