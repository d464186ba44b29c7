/* Makes a colour transparent. It follows colour.clh, which converts to RGB.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#if IN_PLACE
#define INPUT_PARAMETERS
#define LOAD_INPUT(x, y) LOAD_BLOCK (out, x, y)
#else
#define INPUT_PARAMETERS , FRAME (in)
#define LOAD_INPUT(x, y) LOAD_BLOCK (in, x, y)
#endif

kernel void
key_colour (
    FRAME (out) INPUT_PARAMETERS, float4 key, float similarity, float blend, COLOUR_PARAMETERS)
{
  const int x = get_global_id (0) * BLOCK_WIDTH (out), y = get_global_id (1) * BLOCK_HEIGHT (out);

  if (x < 0 || x >= WIDTH (out) || BLOCK_ROW (y, 0) >= HEIGHT (out))
    return;

  Block block = LOAD_INPUT (x, y);
  FOR_EACH_RUN (out, 0, row, column) {
    Run run = block.run[row][column];
    float4 squares = 0.0f;

    FOR_EACH_SUBSAMPLED (out, c)
      run.c[c] = column ? block.run[0][0].c[c].s2233 : block.run[0][0].c[c].s0011;
    run = convert_colour (run, COLOUR);
    FOR_EACH (c, 3) {
      float4 difference = clamp (run.c[c], 0.0f, 1.0f) - pick (key, c);

      squares += difference * difference;
    }

    float4 excess = sqrt (squares * (1.0f / 3)) - similarity;
    block.run[row][column].c[ALPHA] *= clamp (excess * (1.0f / fmax (blend, 1e-9f)), 0.0f, 1.0f);
  }
  STORE_BLOCK (x, y, block);
}
