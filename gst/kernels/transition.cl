/* From the frame `first` to the frame `second`, as `progress` falls from 1 to 0.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#define KIND_FADE 0
#define KIND_WIPE 1
#define KIND_SLIDE 2

/* The edge between the frames moves towards the start of an axis (left or up) or towards its end.
 */
INLINE void
mix_runs (FRAME (out), FRAME (first), FRAME (second), int plane, int x, int y, float progress,
    int is_vertical, int towards_start)
{
  const int length = is_vertical ? PLANE_HEIGHT (out, plane) : PLANE_WIDTH (out, plane);
  /* Rows that slide stay in their field. */
  const int step = KIND == KIND_SLIDE && is_vertical && INTERLACED ? 2 : 1;
  const int moved = step * (int) rint (length * (1.0f - progress) / step);
  const int edge = step == 2 ? (towards_start ? length - moved : moved)
                             : rint (length * (towards_start ? progress : 1.0f - progress));
  const int2 axis = KIND != KIND_SLIDE ? (int2) 0 : is_vertical ? (int2) (0, 1) : (int2) (1, 0);
  const int2 from_first = (int2) (x, y) + axis * (towards_start ? length - edge : -edge);
  const int2 from_second = (int2) (x, y) + axis * ((towards_start ? -edge : length - edge) & -step);
  const int4 is_first = ((is_vertical ? (int4) y : x + LANES) < edge) == -towards_start;
  Run a = load_run (first, plane, from_first.x, from_first.y),
      b = load_run (second, plane, from_second.x, from_second.y);

  if (WEIGHTED) {
    a = weigh_run_by (a, load_alpha_run (first, plane, x, y, INTERLACED));
    b = weigh_run_by (b, load_alpha_run (second, plane, x, y, INTERLACED));
  }
  FOR_EACH (c, 4)
    a.c[c] = KIND == KIND_FADE ? mix (b.c[c], a.c[c], progress) : is_first ? a.c[c] : b.c[c];
  store_run (out, plane, x, y, WEIGHTED ? unweigh_run (a) : a);
}

kernel void
transition (
    FRAME (out), FRAME (first), FRAME (second), float progress, int is_vertical, int towards_start)
{
  ON_THIS_TILE (out, plane, x, y, 4, 1,
      mix_runs (PASS (out), PASS (first), PASS (second), plane, x, y, progress, is_vertical,
          towards_start));
}
