/* Copies a frame into another layout or storage.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

kernel void
copy (FRAME (out), FRAME (in))
{
  BEGIN_BLOCK (out, x, y);
  store_block (out, x, y, load_block (in, x, y));
}
