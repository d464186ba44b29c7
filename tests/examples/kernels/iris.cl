/* A transition in which a circle opens: clxfade location=iris.cl */

#include "common.clh"

kernel void
iris (write_only image2d_t dst, read_only image2d_t from, read_only image2d_t to, float progress)
{
  float corner = 0.5f * hypot ((float) get_global_size (0) / get_global_size (1), 1.0f);
  float radius = (1.0f - progress) * (corner + 0.02f);
  float outside = smoothstep (radius - 0.02f, radius, length (FROM_MIDDLE));

  write_imagef (dst, HERE, mix (read_imagef (to, HERE), read_imagef (from, HERE), outside));
}
