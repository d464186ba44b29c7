/* What is bright leaves a trail that drifts outwards and fades:
 * clprogram location=trail.cl sampling=rgb params=p,decay=0.93,zoom=1.02 */

#include "common.clh"

kernel void
trail (write_only image2d_t dst, read_only image2d_t src, read_only image2d_t previous_output,
    float decay, float zoom)
{
  float4 old = read_imagef (previous_output, smooth, (PLACE - 0.5f) / zoom + 0.5f);

  write_imagef (dst, HERE, max (read_imagef (src, HERE), decay * old));
}
