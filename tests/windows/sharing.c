/* The elements on Direct3D 11 frames, with the stand-in of the vendor in $STAND_IN_VENDOR. */
#include "frames.h"
#include "programs.h"
#include "references/overlay.h"
#include "references/transpose.h"

#include <gst/base/gstbasesink.h>

#define UP "d3d11upload ! " D3D11 " ! "
#define DOWN " ! " D3D11 " ! d3d11download ! video/x-raw"
#define TRANSPOSE "cltranspose name=e dir=clock"
#define STRICT_TRANSPOSE TRANSPOSE " zero-copy=required"
#define COUNT(what) g_atomic_int_get (&stand_in ()->what)

static GstD3D11Device *device;

static gboolean
is_vendor (const char *name)
{
  return g_strcmp0 (g_getenv ("STAND_IN_VENDOR"), name) == 0;
}

static gboolean
shares_planar (void)
{
  return is_vendor ("intel") || is_vendor ("amd");
}

static void
set_up (void)
{
  *stand_in () = (StandIn){ 0 };
  device = gst_d3d11_device_new (0, 0);
  fail_unless (device != NULL, "Wine has no Direct3D 11 device");
}

/* Wine frees a texture a moment after its last reference. */
static void
check_rules_and_leaks (void)
{
  gpointer alive = device;

  g_object_add_weak_pointer (alive, &alive);
  gst_clear_object (&device);
  for (int tries = 0; (alive || COUNT (textures) != 0) && tries < 1000; tries++)
    g_usleep (10 * G_TIME_SPAN_MILLISECOND);
  fail_unless_equals_int (COUNT (violations), 0);
  fail_unless_equals_int (COUNT (acquired), 0);
  fail_unless_equals_int (COUNT (images), 0);
  fail_unless_equals_int (COUNT (contexts), 0);
  fail_unless_equals_int (COUNT (textures), 0);
  fail_unless (!alive, "the GstD3D11Device has leaked");
}

static Picture *
noise_new (GstVideoFormat format, guint32 seed)
{
  return picture_new_random (format, 70, 38, NULL, seed);
}

static void
assert_paths (Pipeline *filter, const char *input, const char *output)
{
  GstElement *element = pipeline_get (filter, "e");

  fail_unless_equals_string (stats_text (element, "input-path"), input);
  fail_unless_equals_string (stats_text (element, "output-path"), output);
}

static void
assert_shared (Pipeline *filter)
{
  assert_paths (filter, "d3d11", "d3d11");
  fail_unless_equals_int (stats_count (pipeline_get (filter, "e"), "copies"), 0);
  fail_unless_equals_int (pipeline_count_warnings (filter, ""), 0);
}

/* Only 4:2:2 chroma is not whole in the reference. */
static void
assert_turned (GstSample *sample, const Picture *input)
{
  g_autoptr (Picture) output = picture_from_sample (sample);
  g_autoptr (Picture) expected = reference_transpose (input, DIR_CLOCK);

  assert_pictures_close (output, expected, TOLERANCE_ROUNDING, "%s", g_getenv ("STAND_IN_VENDOR"));
}

static void
expect_turned (Pipeline *filter, const char *sink, const Picture *input)
{
  g_autoptr (GstSample) sample = pipeline_pull (filter, sink);

  assert_turned (sample, input);
}

static void
turn_decoded (Pipeline *filter, Decoder *decoder, const Picture *input)
{
  d3d11_filter_push (filter, decoder_decode (decoder, input), input);
  expect_turned (filter, "out", input);
}

/* Between d3d11upload and d3d11download */

/* The upload is made by whoever first uses the texture, so it is counted here and is not ours. */
static GstPadProbeReturn
count_our_host_copies (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  gint *count = data;

  *count += GST_PAD_IS_SRC (pad) ? COUNT (host_copies)
                                 : -COUNT (host_copies) - (gint) gst_buffer_n_memory (info->data);
  return GST_PAD_PROBE_OK;
}

static const GstVideoFormat shared_formats[] = { FORMAT (NV12), FORMAT (P010_10LE), FORMAT (BGRA),
  FORMAT (RGBA), FORMAT (BGRx), FORMAT (I420), FORMAT (RGBA64_LE), FORMAT (P012_LE),
  FORMAT (P016_LE), FORMAT (RGBx), FORMAT (YV12), FORMAT (NV21), FORMAT (Y42B), FORMAT (Y444),
  FORMAT (Y444_16LE), FORMAT (GBR), FORMAT (GBRA), FORMAT (RGBP), FORMAT (BGRP), FORMAT (GRAY8),
  FORMAT (GRAY16_LE) };
#define N_COMMON_FORMATS 7

/* The second size is odd, and makes new pools and stand-ins. */
GST_START_TEST (test_format)
{
  gint host_copies = 0;
  g_autoptr (Pipeline) filter = d3d11_filter_new (NULL, UP STRICT_TRANSPOSE DOWN);
  GstElement *element = pipeline_get (filter, "e");

  for (const GList *l = element->pads; l; l = l->next)
    gst_pad_add_probe (
        l->data, GST_PAD_PROBE_TYPE_BUFFER, count_our_host_copies, &host_copies, NULL);
  for (int i = 0; i < 4; i++) {
    g_autoptr (Picture) input =
        picture_new_random (shared_formats[__i__], i < 2 ? 70 : 45, i < 2 ? 38 : 51, NULL, i);

    filter_push (filter, 0, input, LAYOUT_DEFAULT);
    expect_turned (filter, "out", input);
  }
  assert_shared (filter);
  fail_unless_equals_int (host_copies, 0);
  /* The uploader has taken our pool, so Intel can share even its planar textures. */
  if (shares_planar ())
    fail_unless_equals_int (COUNT (gpu_copies) + COUNT (draws), 0);
}
GST_END_TEST

GST_START_TEST (test_overlay)
{
  g_autoptr (Picture) video = noise_new (shared_formats[__i__], 1);
  g_autoptr (Picture) logo = picture_new_random (FORMAT (BGRA), 21, 13, NULL, 2);
  g_autoptr (Picture) expected = reference_overlay (video, logo, (Placement){ 10, 6 });
  g_autoptr (Pipeline) filter = d3d11_filter_new (NULL,
      UP "cloverlay name=e zero-copy=required overlay_0::xpos=10 overlay_0::ypos=6 "
         "appsrc name=in1 format=time ! " UP "e.overlay_0 e." DOWN);

  filter_push (filter, 1, logo, LAYOUT_DEFAULT);
  filter_push (filter, 0, video, LAYOUT_DEFAULT);
  filter_end (filter);

  g_autoptr (Picture) output = filter_pull (filter);
  assert_pictures_close (output, expected, TOLERANCE_ROUNDING, "overlay");
  assert_shared (filter);
}
GST_END_TEST

/* The kernel tells the channels apart, and shows what it reads as alpha. */
GST_START_TEST (test_users_kernel)
{
  const char *code = KERNEL (SRC,
      "read_imagef (src, at) * (float4) (1, 0.5f, 0.25f, 1) * "
      "read_imagef (src, at).w");
  g_autoptr (Picture) input = noise_new (shared_formats[__i__], 1);
  g_autoptr (Pipeline) on_host = program_new ("clprogram", code);
  g_autoptr (Picture) expected = next_picture (on_host, input);
  g_autoptr (Pipeline) filter =
      d3d11_filter_new (NULL, UP "clprogram name=e zero-copy=required" DOWN);

  g_object_set (pipeline_get (filter, "e"), "code", code, NULL);

  g_autoptr (Picture) output = next_picture (filter, input);
  assert_pictures_equal (output, expected, "a user's kernel");
  assert_shared (filter);
}
GST_END_TEST

static gboolean
has_fixed_output (Subject subject)
{
  return g_str_equal (subject.name, "clupload") || g_str_equal (subject.name, "cldownload");
}

static Picture *
run_subject (Subject subject, GstVideoFormat format, gboolean in_textures)
{
  const char *name = gst_video_format_to_string (format);
  g_autofree char *source =
      g_strdup_printf ("videotestsrc num-buffers=3 horizontal-speed=3 ! "
                       "video/x-raw,format=%s,width=48,height=32,framerate=25/1 ! %s",
          name, in_textures ? UP : "");
  const char *after = has_fixed_output (subject) ? " ! cldownload"
      : in_textures                              ? " ! " D3D11 " ! d3d11download"
                                                 : "";
  const char *output = g_str_equal (subject.name, "clchromakey") ? "BGRA" : name;
  g_autoptr (Pipeline) pipeline =
      subject_ready (pipeline_new ("%s %s %s ! video/x-raw,format=%s ! appsink name=out sync=false",
          subject.is_source ? "" : source, subject.fragment, after, output));
  GstElement *element = pipeline_get (pipeline, "e");

  if (!in_textures)
    pipeline_share_context (pipeline);
  picture_free (filter_pull (pipeline));

  Picture *second = filter_pull (pipeline);
  if (in_textures && !subject.is_source)
    fail_unless_equals_string (stats_text (element, "input-path"), "d3d11");
  if (in_textures && !has_fixed_output (subject))
    fail_unless_equals_string (stats_text (element, "output-path"), "d3d11");
  fail_unless_equals_int (pipeline_count_warnings (pipeline, ""), 0);
  return second;
}

GST_START_TEST (test_every_element)
{
  Subject subject = get_subject (__i__ % count_subjects ());
  GstVideoFormat format = __i__ < count_subjects () ? subject_format (subject) : FORMAT (BGRA);
  g_autoptr (Picture) expected = run_subject (subject, format, FALSE);
  g_autoptr (Picture) output = run_subject (subject, format, TRUE);

  assert_pictures_equal (output, expected, "%s", subject.name);
}
GST_END_TEST

/* Both branches may have one texture acquired at once. */
GST_START_TEST (test_tee)
{
  g_autoptr (Pipeline) filter = d3d11_filter_new (NULL,
      UP "tee name=t ! queue ! cltranspose dir=clock zero-copy=required" DOWN
         " ! appsink name=other sync=false t. ! queue ! " STRICT_TRANSPOSE DOWN);

  for (int i = 0; i < 20; i++) {
    g_autoptr (Picture) input = noise_new (FORMAT (NV12), i);

    filter_push (filter, 0, input, LAYOUT_DEFAULT);
    expect_turned (filter, "out", input);
    expect_turned (filter, "other", input);
  }
  assert_shared (filter);
}
GST_END_TEST

GST_START_TEST (test_one_side_only)
{
  g_autoptr (Picture) input = noise_new (FORMAT (NV12), 1);
  g_autoptr (Pipeline) filter =
      d3d11_filter_new (NULL, "%s", __i__ ? UP TRANSPOSE " ! video/x-raw" : TRANSPOSE DOWN);

  filter_push (filter, 0, input, LAYOUT_DEFAULT);
  expect_turned (filter, "out", input);
  fail_unless_equals_string (
      stats_text (pipeline_get (filter, "e"), __i__ ? "input-path" : "output-path"), "d3d11");
}
GST_END_TEST

/* No caps ask for textures at the end. Between our elements, frames are in OpenCL's own memory. */
GST_START_TEST (test_negotiates_textures)
{
  g_autoptr (Picture) input = noise_new (FORMAT (NV12), 1);
  g_autoptr (Pipeline) filter = d3d11_filter_new (
      NULL, UP "clupload name=first ! " STRICT_TRANSPOSE " ! d3d11download ! video/x-raw");

  filter_push (filter, 0, input, LAYOUT_DEFAULT);
  expect_turned (filter, "out", input);
  fail_unless_equals_string (stats_text (pipeline_get (filter, "first"), "input-path"), "d3d11");
  assert_paths (filter, "cl", "d3d11");
}
GST_END_TEST

/* The stand-in gives the GPU's part to the first device, which has one core. */
GST_START_TEST (test_device_follows_the_neighbour)
{
  g_autoptr (Picture) input = noise_new (FORMAT (NV12), 1);
  g_autoptr (Pipeline) on_host = filter_new (TRANSPOSE);
  g_autoptr (Pipeline) filter = d3d11_filter_new (NULL, UP STRICT_TRANSPOSE DOWN);

  picture_free (next_picture (on_host, input));
  filter_push (filter, 0, input, LAYOUT_DEFAULT);
  expect_turned (filter, "out", input);
  assert_shared (filter);
  SKIP_IF (g_str_equal (stats_text (pipeline_get (on_host, "e"), "device"),
               stats_text (pipeline_get (filter, "e"), "device")),
      "the GPU's device is the best one anyway");
}
GST_END_TEST

/* After a decoder */

static const struct {
  GstVideoFormat format;
  Surfaces surfaces;
  /* The copies on the GPU that each vendor needs for an input and its output. */
  int intel, amd, nvidia, khronos;
} decodings[] = {
  { FORMAT (NV12), SURFACE_IN_ARRAY, 1, 0, 3, 3 },
  { FORMAT (NV12), SURFACE_IN_ARRAY | SURFACE_SHARED, 0, 0, 3, 3 },
  { FORMAT (NV12), 0, 1, 0, 2, 2 },
  { FORMAT (NV12), SURFACE_SHARED | SURFACE_CROPPED, 0, 0, 2, 2 },
  { FORMAT (P010_10LE), SURFACE_IN_ARRAY | SURFACE_CROPPED, 1, 0, 3, 3 },
  { FORMAT (P010_10LE), SURFACE_IN_ARRAY | SURFACE_SHARED, 0, 0, 3, 3 },
  { FORMAT (BGRA), SURFACE_IN_ARRAY, 0, 0, 3, 0 },
  { FORMAT (RGBA), SURFACE_IN_ARRAY | SURFACE_CROPPED, 0, 0, 0, 0 },
};

GST_START_TEST (test_decoder)
{
  g_autoptr (Picture) model = noise_new (decodings[__i__].format, 0);
  g_autoptr (Decoder) decoder = decoder_new (device, model, decodings[__i__].surfaces);
  g_autoptr (Pipeline) filter = d3d11_filter_new (device, STRICT_TRANSPOSE " ! " D3D11);
  int n_frames = 4 * N_SURFACES,
      copies = is_vendor ("intel") ? decodings[__i__].intel
      : is_vendor ("amd")          ? decodings[__i__].amd
      : is_vendor ("nvidia")       ? decodings[__i__].nvidia
                                   : decodings[__i__].khronos;

  for (int i = 0; i < n_frames; i++) {
    g_autoptr (Picture) input = noise_new (decodings[__i__].format, i);
    GstBuffer *buffer = decoder_decode (decoder, input);
    int host_copies = COUNT (host_copies);

    d3d11_filter_push (filter, buffer, input);

    g_autoptr (GstSample) sample = pipeline_pull (filter, "out");
    fail_unless_equals_int (COUNT (host_copies), host_copies);
    assert_turned (sample, input);
  }
  assert_shared (filter);
  fail_unless_equals_int (
      stats_count (pipeline_get (filter, "e"), "gpu-copies"), copies * n_frames);
  /* A draw copies one plane. */
  fail_unless_equals_int (
      COUNT (gpu_copies) + COUNT (draws) / model->info.finfo->n_planes, copies * n_frames);
  /* Once for each plane of a texture, and not for each frame. The sink may hold a few outputs. */
  fail_unless (COUNT (imports) <= 2 * (N_SURFACES + 1 + 3), "%d imports", COUNT (imports));
}
GST_END_TEST

/* An application may wrap its texture anew for each frame, and keep the old wrappers. */
GST_START_TEST (test_texture_in_two_memories)
{
  g_autoptr (Picture) input = noise_new (FORMAT (RGBA), 1);
  g_autoptr (Decoder) decoder = decoder_new (device, input, 0);
  g_autoptr (GstBuffer) first = decoder_decode (decoder, input);
  GstBuffer *second = gst_buffer_copy (first);
  GstD3D11Memory *memory = GST_D3D11_MEMORY_CAST (gst_buffer_peek_memory (first, 0));
  g_autoptr (Pipeline) filter = d3d11_filter_new (device, STRICT_TRANSPOSE " ! " D3D11);

  gst_buffer_replace_all_memory (second,
      gst_d3d11_allocator_alloc_wrapped (NULL, device,
          (ID3D11Texture2D *) gst_d3d11_memory_get_resource_handle (memory), 0, NULL, NULL));
  d3d11_filter_push (filter, gst_buffer_ref (first), input);
  d3d11_filter_push (filter, second, input);
  expect_turned (filter, "out", input);
  expect_turned (filter, "out", input);
  fail_unless_equals_int (stats_count (pipeline_get (filter, "e"), "gpu-copies"), 0);
}
GST_END_TEST

GST_START_TEST (test_driver_refuses_arrays)
{
  g_autoptr (Picture) input = noise_new (FORMAT (RGBA), 1);
  g_autoptr (Decoder) decoder = decoder_new (device, input, SURFACE_IN_ARRAY);
  g_autoptr (Pipeline) filter = d3d11_filter_new (device, STRICT_TRANSPOSE " ! " D3D11);

  stand_in ()->refuses_arrays = TRUE;
  turn_decoded (filter, decoder, input);
  turn_decoded (filter, decoder, input);
  assert_shared (filter);
  fail_unless_equals_int (stats_count (pipeline_get (filter, "e"), "gpu-copies"), 2);
}
GST_END_TEST

/* Before an encoder */

static GstPadProbeReturn
propose_like_an_encoder (GstPad *pad, GstPadProbeInfo *probe, gpointer unused)
{
  GstQuery *query = probe->data;
  GstVideoInfo info;
  GstCaps *caps;

  if (GST_QUERY_TYPE (query) != GST_QUERY_ALLOCATION)
    return GST_PAD_PROBE_OK;
  gst_query_parse_allocation (query, &caps, NULL);
  info = video_info_of (caps);

  g_autoptr (GstBufferPool) pool = gst_d3d11_buffer_pool_new (device);
  GstStructure *config = gst_buffer_pool_get_config (pool);
  GstD3D11AllocationParams *params = gst_d3d11_allocation_params_new (device, &info, 0, 0, 0);

  gst_d3d11_allocation_params_alignment (params,
      &(GstVideoAlignment){ .padding_right = 48 - info.width, .padding_bottom = 96 - info.height });
  gst_buffer_pool_config_set_d3d11_allocation_params (config, params);
  gst_d3d11_allocation_params_free (params);
  gst_buffer_pool_config_set_params (config, caps, info.size, 2, 0);
  gst_buffer_pool_set_config (pool, config);
  gst_query_add_allocation_pool (query, pool, info.size, 2, 0);
  return GST_PAD_PROBE_HANDLED;
}

GST_START_TEST (test_output_suits_an_encoder)
{
  const UINT uses = D3D11_BIND_SHADER_RESOURCE | D3D11_BIND_RENDER_TARGET;
  g_autoptr (Picture) input = noise_new (FORMAT (NV12), 1);
  g_autoptr (Decoder) decoder = decoder_new (device, input, SURFACE_IN_ARRAY);
  g_autoptr (Pipeline) filter = d3d11_filter_new (device, STRICT_TRANSPOSE " ! " D3D11);

  gst_pad_add_probe (GST_BASE_SINK_PAD (pipeline_get (filter, "out")),
      GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, propose_like_an_encoder, NULL, NULL);
  d3d11_filter_push (filter, decoder_decode (decoder, input), input);

  g_autoptr (GstSample) sample = pipeline_pull (filter, "out");
  GstBuffer *buffer = gst_sample_get_buffer (sample);
  D3D11_TEXTURE2D_DESC desc = describe_texture (buffer);

  fail_unless (GST_D3D11_MEMORY_CAST (gst_buffer_peek_memory (buffer, 0))->device == device);
  fail_unless (desc.Format == DXGI_FORMAT_NV12 && desc.Usage == D3D11_USAGE_DEFAULT);
  fail_unless ((desc.BindFlags & uses) == uses && desc.MiscFlags == D3D11_RESOURCE_MISC_SHARED);
  fail_unless (desc.Width == 48 && desc.Height == 96, "it is %u×%u", desc.Width, desc.Height);
  assert_turned (sample, input);
}
GST_END_TEST

/* The device's lock */

static GPtrArray *rivals;
static gint n_rivals_through, n_unguarded;

static gpointer
take_lock (gpointer unused)
{
  gst_d3d11_device_lock (device);
  g_atomic_int_inc (&n_rivals_through);
  gst_d3d11_device_unlock (device);
  return NULL;
}

static void
send_rival (void)
{
  gint before = g_atomic_int_get (&n_rivals_through);

  g_ptr_array_add (rivals, g_thread_new (NULL, take_lock, NULL));
  g_usleep (50 * G_TIME_SPAN_MILLISECOND);
  n_unguarded += g_atomic_int_get (&n_rivals_through) != before;
}

GST_START_TEST (test_hand_over_holds_the_lock)
{
  g_autoptr (Picture) input = noise_new (FORMAT (RGBA), 1);
  g_autoptr (Decoder) decoder = decoder_new (device, input, 0);
  g_autoptr (Pipeline) filter = d3d11_filter_new (device, STRICT_TRANSPOSE " ! " D3D11);

  rivals = g_ptr_array_new_with_free_func ((GDestroyNotify) (GCallback) g_thread_join);
  stand_in ()->on_hand_over = send_rival;
  turn_decoded (filter, decoder, input);
  fail_unless_equals_int (rivals->len, 4);
  g_ptr_array_unref (rivals);
  fail_unless_equals_int (n_unguarded, 0);
}
GST_END_TEST

/* What cannot be shared */

/* It is copied with a warning that has @reason, unless zero-copy makes that an error. */
static void
expect_copy (GstD3D11Device *maker, GstVideoFormat format, const char *reason)
{
  g_autoptr (Picture) input = noise_new (format, 1);
  g_autoptr (Decoder) decoder = decoder_new (maker, input, SURFACE_IN_ARRAY);
  g_autoptr (Pipeline) lenient = d3d11_filter_new (device, TRANSPOSE " ! " D3D11);
  g_autoptr (Pipeline) strict = d3d11_filter_new (device, STRICT_TRANSPOSE " ! " D3D11);

  turn_decoded (lenient, decoder, input);
  turn_decoded (lenient, decoder, input);
  assert_paths (lenient, "copy", maker == device ? "copy" : "d3d11");
  fail_unless_equals_int (pipeline_count_warnings (lenient, reason), 1);

  d3d11_filter_push (strict, decoder_decode (decoder, input), input);
  pipeline_expect_error (strict, "zero-copy is required", reason, NULL);
}

GST_START_TEST (test_driver_shares_nothing)
{
  expect_copy (device, FORMAT (NV12), "lacks cl_khr_d3d11_sharing");
}
GST_END_TEST

GST_START_TEST (test_texture_of_another_device)
{
  g_autoptr (GstObject) other = GST_OBJECT (gst_d3d11_device_new (0, 0));

  expect_copy (GST_D3D11_DEVICE (other), FORMAT (NV12), "not made for the textures' Direct3D 11");
}
GST_END_TEST

GST_START_TEST (test_format_with_no_images)
{
  expect_copy (device, FORMAT (RGB10A2_LE), "no images for RGB10A2_LE");
}
GST_END_TEST

GST_START_TEST (test_acquire_fails)
{
  stand_in ()->fails_to_acquire = TRUE;
  expect_copy (device, FORMAT (NV12), "clEnqueueAcquireD3D11Objects");
}
GST_END_TEST

GST_START_TEST (test_release_fails)
{
  g_autoptr (Picture) input = noise_new (FORMAT (NV12), 1);
  g_autoptr (Pipeline) filter = d3d11_filter_new (NULL, UP TRANSPOSE DOWN);

  stand_in ()->fails_to_release = TRUE;
  filter_push (filter, 0, input, LAYOUT_DEFAULT);
  pipeline_expect_error (filter, "clEnqueueReleaseD3D11Objects", "CL_OUT_OF_RESOURCES", NULL);
}
GST_END_TEST

/* The rows of its map are long enough, so only the texture tells. */
GST_START_TEST (test_texture_smaller_than_its_caps)
{
  g_autoptr (Picture) input = noise_new (FORMAT (NV12), 1);
  g_autoptr (Picture) wider = picture_new (FORMAT (NV12), 90, 38, NULL);
  g_autoptr (Decoder) decoder = decoder_new (device, input, 0);
  g_autoptr (Pipeline) filter = d3d11_filter_new (device, TRANSPOSE);
  GstBuffer *buffer = decoder_decode (decoder, input);

  gst_buffer_get_video_meta (buffer)->width = wider->info.width;
  d3d11_filter_push (filter, buffer, wider);
  pipeline_expect_error (filter, "A texture has only 80", NULL);
}
GST_END_TEST

GST_START_TEST (test_caps_name_only_windows_memory)
{
  Subject subject = get_subject (__i__);
  g_autoptr (GstElementFactory) factory = gst_element_factory_find (subject.name);

  for (const GList *l = gst_element_factory_get_static_pad_templates (factory); l; l = l->next) {
    g_autoptr (GstCaps) caps = gst_static_pad_template_get_caps (l->data);
    g_autofree char *text = gst_caps_to_string (caps);

    fail_unless (strstr (text, "memory:D3D11Memory") ||
            (((GstStaticPadTemplate *) l->data)->direction == GST_PAD_SRC &&
                has_fixed_output (subject)),
        "%s takes no textures", subject.name);
    fail_if (g_regex_match_simple ("memory:(?!D3D11|CL|System)|DRM", text, 0, 0), "%.900s", text);
  }
}
GST_END_TEST

static void
add_sharing_tests (TCase *tcase)
{
  int n_formats = is_thorough () ? G_N_ELEMENTS (shared_formats) : N_COMMON_FORMATS;

  tcase_add_loop_test (tcase, test_format, 0, n_formats);
  tcase_add_loop_test (tcase, test_overlay, 0, 3);
  tcase_add_loop_test (tcase, test_users_kernel, 0, 5);
  tcase_add_test (tcase, test_tee);
  tcase_add_loop_test (tcase, test_one_side_only, 0, 2);
  tcase_add_test (tcase, test_negotiates_textures);
  tcase_add_loop_test (tcase, test_decoder, 0, G_N_ELEMENTS (decodings));
  tcase_add_test (tcase, test_texture_in_two_memories);
  tcase_add_test (tcase, test_driver_refuses_arrays);
  tcase_add_test (tcase, test_output_suits_an_encoder);
  tcase_add_test (tcase, test_hand_over_holds_the_lock);
  tcase_add_test (tcase, test_texture_of_another_device);
  tcase_add_test (tcase, test_format_with_no_images);
  tcase_add_test (tcase, test_acquire_fails);
  tcase_add_test (tcase, test_release_fails);
  tcase_add_test (tcase, test_texture_smaller_than_its_caps);
  /* The kernels see the same images from every vendor. */
  if (is_vendor ("intel") || is_thorough ())
    tcase_add_loop_test (tcase, test_every_element, 0, count_subjects () * (1 + is_thorough ()));
}

static Suite *
sharing_suite (void)
{
  Suite *suite = suite_create ("sharing");
  TCase *tcase = tcase_create ("general");

  suite_add_tcase (suite, tcase);
  tcase_add_checked_fixture (tcase, set_up, check_rules_and_leaks);
  if (g_getenv ("POCL_DEVICES")) {
    tcase_add_test (tcase, test_device_follows_the_neighbour);
  } else if (is_vendor ("none")) {
    tcase_add_test (tcase, test_driver_shares_nothing);
    tcase_add_loop_test (tcase, test_caps_name_only_windows_memory, 0, count_subjects ());
  } else {
    add_sharing_tests (tcase);
  }
  return suite;
}

GST_CHECK_MAIN (sharing)
