/* A source: clprogramsrc location=landscape.cl sampling=rgb */

#include "scene.clh"

kernel void
landscape (write_only image2d_t dst, float time)
{
  float3 light = scene (FROM_MIDDLE, time);

  write_imagef (dst, HERE, (float4) (pow (1.0f - exp (-1.3f * light), 1.0f / 2.4f), 1.0f));
}
