/* Turns one plane by a quarter. FORMAT is the output's image format.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#version 450
#extension GL_EXT_samplerless_texture_functions : require

/* A group fills a square of TILE texels (transposer.c has the same number). Images are stored in
 * tiles, so a square uses whole cache lines on both sides with no help from shared memory. */
const int TILE = 32, GROUP = 16;
layout (local_size_x = GROUP, local_size_y = GROUP) in;

layout (binding = 0) uniform texture2D source;
layout (binding = 1, FORMAT) uniform writeonly image2D target;

layout (push_constant) uniform Plane {
  ivec2 size; /* of the output */
  ivec2 origin, step; /* output (x, y) comes from origin + step * (y, x) */
  bool is_bgra; /* sampling has put the bytes in another order */
} plane;

void
main ()
{
  ivec2 first = ivec2 (gl_WorkGroupID.xy) * TILE + ivec2 (gl_LocalInvocationID.xy);
  ivec2 places[4] = { first, first + ivec2 (GROUP, 0), first + ivec2 (0, GROUP), first + GROUP };
  vec4 texels[4];

  /* All reads come first, so that they are in flight together. */
  for (int i = 0; i < 4; i++)
    texels[i] = texelFetch (source, plane.origin + plane.step * min (places[i], plane.size - 1).yx, 0);

  for (int i = 0; i < 4; i++) {
    if (all (lessThan (places[i], plane.size)))
      imageStore (target, places[i], plane.is_bgra ? texels[i].bgra : texels[i]);
  }
}
