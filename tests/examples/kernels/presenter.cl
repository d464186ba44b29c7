/* A source: a drawn presenter before a creased green screen that is lit from one side.
 * clprogramsrc location=presenter.cl sampling=rgb */

#include "common.clh"

/* How much of a pixel at @p the ellipse covers. */
float
oval (float2 p, float2 centre, float2 radii, float softness)
{
  return smoothstep (softness, -softness, (length ((p - centre) / radii) - 1.0f) * radii.x);
}

kernel void
presenter (write_only image2d_t dst, float time)
{
  const float sharp = 1.0f / get_global_size (1);
  const float2 p = FROM_MIDDLE - (float2) (0.02f * sin (2.0f * time), 0.0f);
  const float2 mirrored = (float2) (fabs (p.x), p.y), head = (float2) (0.0f, -0.12f);
  const float3 screen = (float3) (0.12f, 0.8f, 0.25f), skin = (float3) (0.87f, 0.64f, 0.5f);
  const float curls = 1.0f + 0.04f * sin (40.0f * atan2 (p.x, p.y + 0.15f));
  const float hair = oval (p, (float2) (0.0f, -0.16f), curls * (float2) (0.2f, 0.22f), 0.012f);
  const float body = oval (p, (float2) (0.0f, 0.55f), (float2) (0.38f, 0.42f), sharp);
  float3 rgb = screen * (0.95f - 0.65f * PLACE.x + 0.05f * sin (30.0f * PLACE.x + 4.0f * PLACE.y));

  rgb = mix (rgb, (float3) (0.3f, 0.18f, 0.1f), hair);
  /* The screen's light falls on the grey jacket's sides. */
  rgb = mix (rgb, 0.55f + 1.6f * p.x * p.x * (screen - 0.25f), body);
  rgb =
      mix (rgb, (float3) 0.95f, body * smoothstep (sharp, -sharp, mirrored.x + 0.3f * p.y - 0.14f));
  rgb = mix (rgb, 0.85f * skin, oval (p, (float2) (0.0f, 0.08f), (float2) (0.06f, 0.11f), sharp));
  rgb = mix (rgb, skin * (1.0f - 0.6f * p.x), oval (p, head, (float2) (0.14f, 0.18f), sharp));
  rgb =
      mix (rgb, (float3) 0.1f, oval (mirrored, (float2) (0.055f, -0.15f), (float2) 0.014f, sharp));
  rgb = mix (rgb, (float3) (0.65f, 0.25f, 0.25f),
      oval (p, (float2) (0.0f, -0.03f), (float2) (0.045f, 0.012f), 4.0f * sharp));
  write_imagef (dst, HERE, (float4) (rgb, 1.0f));
}
