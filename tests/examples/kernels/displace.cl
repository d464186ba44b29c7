/* Looks at the main input through glass that is shaped like the second one, of any size:
 * clprogrammixer location=displace.cl sampling=rgb params=p,depth=0.05 */

#include "common.clh"

kernel void
displace (write_only image2d_t dst, read_only image2d_t src, read_only image2d_t glass, float depth)
{
  float2 push = read_imagef (glass, smooth, PLACE).xy - 0.5f;

  write_imagef (dst, HERE, read_imagef (src, smooth, PLACE + depth * push));
}
