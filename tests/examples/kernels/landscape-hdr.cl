/* The landscape in PQ with BT.2020 primaries, up to about 1000 nits:
 * clprogramsrc location=landscape-hdr.cl sampling=rgb ! video/x-raw,colorimetry=bt2100-pq */

#include "scene.clh"

kernel void
landscape_hdr (write_only image2d_t dst, float time)
{
  float3 light = scene (FROM_MIDDLE, time);
  float3 wide = (float3) (dot (light, (float3) (0.6274f, 0.3293f, 0.0433f)),
      dot (light, (float3) (0.0691f, 0.9195f, 0.0114f)),
      dot (light, (float3) (0.0164f, 0.0880f, 0.8956f)));
  float3 power = pow (wide * (203.0f / 10000.0f), 0.1593017578f);
  float3 pq = pow ((0.8359375f + 18.8515625f * power) / (1.0f + 18.6875f * power), 78.84375f);

  write_imagef (dst, HERE, (float4) (pq, 1.0f));
}
