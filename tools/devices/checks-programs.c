/* The known results of the elements that run users' kernels.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "check.h"

#include "gst/cl/cl.h"

#define CODE(inputs, value) \
  "code=\"kernel void k (write_only image2d_t out" inputs ") {" \
  "  int2 at = (int2) (get_global_id (0), get_global_id (1));" \
  "  write_imagef (out, at, " value "); }\""
#define INPUT(name) ", read_only image2d_t " name
#define INVERT CODE (INPUT ("in"), "1 - read_imagef (in, at)")

static gdouble
inverted (Spot at)
{
  return 255 - noise (at);
}

/* All are inside the cube of R'G'B'. */
static gdouble
pale_patches (Spot at)
{
  return at.c == 0 ? 64 + floor (patch_noise (at, 0) / 2)
                   : 112 + floor (patch_noise (at, at.c) / 8);
}

static gdouble
negative (Spot at)
{
  return is_inside_patch (at) ? (at.c == 0 ? 16 + 235 : 2 * 128) - pale_patches (at) : NAN;
}

static gdouble
difference (Spot at)
{
  return noise (at) - other_noise (at) / 2;
}

static gdouble
stripes (Spot at)
{
  const gint codes[] = { at.x, at.y, at.x + at.y, 255 };

  return codes[at.c] % 256;
}

static gboolean
invert_frame (GstElement *element, const GstCLFrame *in, const GstCLFrame *out, GError **error,
    gpointer unused)
{
  GstCLContext *context = gst_cl_frame_get_context (in);

  gst_cl_context_add_source (context, "check",
      "kernel void invert (FRAME (out), FRAME (in)) {\n"
      "  int x = get_global_id (0), y = get_global_id (1);\n"
      "  FOR_EACH_PLANE (out, p)\n"
      "    store_texel (out, p, x, y, 1 - load_texel (in, p, x, y));\n"
      "}\n");

  GstCLLaunch *launch = gst_cl_launch_new (context, "check", "invert");
  gst_cl_launch_output (launch, "out", out);
  gst_cl_launch_input (launch, "in", in);
  return gst_cl_launch_run (launch, WIDTH, HEIGHT, error);
}

static void
connect_kernel (Run *run)
{
  g_signal_connect (run->element, "process", G_CALLBACK (invert_frame), NULL);
}

const Check program_checks[] = {
  { "clprogram", "planes of NV12", INVERT, { { "sink", NV12, noise } }, NV12, inverted, 0,
      .needs_images = TRUE },
  { "clprogram", "NV12 as RGB",
      "sampling=rgb " CODE (INPUT ("in"), "(float4) (1 - read_imagef (in, at).xyz, 1)"),
      { { "sink", NV12, pale_patches } }, NV12, negative, 1, .needs_images = TRUE },
  { "clprogrammixer", "two NV12",
      CODE (INPUT ("a") INPUT ("b"), "read_imagef (a, at) - read_imagef (b, at) / 2"),
      { { "sink", NV12, noise }, { "input_0", NV12, other_noise } }, NV12, difference, 1,
      .needs_images = TRUE },
  { "clprogramsrc", "RGBA",
      "num-buffers=1 " CODE ("", "convert_float4 ((int4) (at, at.x + at.y, 255) & 255) / 255"),
      { { NULL } }, RGBA, stripes, 0, .needs_images = TRUE },
  { "clfilterapp", "NV12", "", { { "sink", NV12, noise } }, NV12, inverted, 0,
      .set_up = connect_kernel },
  { NULL },
};
