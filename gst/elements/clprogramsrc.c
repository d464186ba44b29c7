/* clprogramsrc: makes video with a user's kernel.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include <gst/base/gstpushsrc.h>

#include "element.h"
#include "gst/cl/format/fixate.h"
#include "userprogram.h"

G_DECLARE_FINAL_TYPE (GstCLProgramSrc, gst_cl_program_src, GST, CL_PROGRAM_SRC, GstPushSrc)

struct _GstCLProgramSrc {
  GstPushSrc parent;
  GstCLElementState *state;
  GstCLUserProgram program;
  gboolean is_live;
  GstClockTime position; /* of the next frame */
};

DEFINE_PROGRAM_ELEMENT (clprogramsrc, GstCLProgramSrc, gst_cl_program_src, GST_TYPE_PUSH_SRC)
#define SELF GstCLProgramSrc
#define PARENT_CLASS GST_BASE_SRC_CLASS (gst_cl_program_src_parent_class)
#define STATE(object) (GST_CL_PROGRAM_SRC (object)->state)

static GstCaps *
fixate (GstBaseSrc *source, GstCaps *candidates)
{
  const gchar *memory;
  g_autoptr (GstCaps) plain =
      gst_cl_pad_state_choose_memory (STATE (source)->src, NULL, candidates, &memory);
  GstStructure *first = gst_caps_get_structure (plain, 0);
  GstVideoInfo wanted;

  /* With no input to keep, the size that downstream wishes for is the best. */
  gst_caps_unref (candidates);
  gst_video_info_set_format (&wanted, GST_VIDEO_FORMAT_RGBA, 320, 240);
  wanted.fps_n = 30;
  gst_cl_fixate_new (first, &wanted);
  gst_structure_get (
      first, "width", G_TYPE_INT, &wanted.width, "height", G_TYPE_INT, &wanted.height, NULL);
  gst_cl_fixate_new (gst_cl_fixate_format (plain, &wanted), &wanted);
  plain = gst_caps_fixate (plain);
  return gst_cl_pad_state_put_in_memory (STATE (source)->src, plain, memory);
}

static gboolean
set_caps (GstBaseSrc *source, GstCaps *caps)
{
  return gst_cl_pad_state_set_caps (STATE (source)->src, caps);
}

static gboolean
decide_allocation (GstBaseSrc *source, GstQuery *query)
{
  return gst_cl_pad_state_decide_allocation (STATE (source)->src, query);
}

static GstClockTime
time_of_frame (const GstVideoInfo *info, guint64 number)
{
  return info->fps_n > 0 ? gst_util_uint64_scale (number, info->fps_d * GST_SECOND, info->fps_n)
                         : GST_CLOCK_TIME_NONE;
}

static gboolean
query (GstBaseSrc *source, GstQuery *query)
{
  GstCLElementState *state = STATE (source);

  if (GST_QUERY_TYPE (query) != GST_QUERY_LATENCY)
    return gst_cl_element_state_answer_context_query (state, query) ||
        PARENT_CLASS->query (source, query);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&state->lock);
  gst_query_set_latency (query, gst_base_src_is_live (source),
      state->src->info.fps_n > 0 ? time_of_frame (&state->src->info, 1) : 0, GST_CLOCK_TIME_NONE);
  return TRUE;
}

static gboolean
is_seekable (GstBaseSrc *source)
{
  return !gst_base_src_is_live (source);
}

static gboolean
do_seek (GstBaseSrc *source, GstSegment *segment)
{
  if (segment->rate < 0)
    return FALSE;
  segment->time = segment->start;
  GST_CL_PROGRAM_SRC (source)->position = segment->position;
  gst_cl_user_program_forget_previous (&GST_CL_PROGRAM_SRC (source)->program);
  return TRUE;
}

static void
get_times (GstBaseSrc *source, GstBuffer *buffer, GstClockTime *start, GstClockTime *end)
{
  *start = gst_base_src_is_live (source) ? GST_BUFFER_PTS (buffer) : GST_CLOCK_TIME_NONE;
  *end = GST_CLOCK_TIME_NONE;
}

static gboolean
draw (gpointer data, const GstCLFrame *unused, const GstCLFrame *out, GError **error)
{
  GstCLProgramSrc *self = data;

  return gst_cl_user_program_run (&self->program, (GstCLUserCall){ out }, error);
}

/* `index` is the frame's number, so that a seek gives the picture that playing would have. At the
 * rate 0/1 there is one picture. */
static GstFlowReturn
create (GstPushSrc *source, GstBuffer **output)
{
  GstCLProgramSrc *self = GST_CL_PROGRAM_SRC (source);
  const GstVideoInfo *info = &self->state->src->info;
  const GstSegment *segment = &GST_BASE_SRC (self)->segment;

  if (!GST_CLOCK_TIME_IS_VALID (self->position))
    return GST_FLOW_EOS;

  guint64 number =
      gst_util_uint64_scale (self->position + 1, info->fps_n, info->fps_d * GST_SECOND);
  GstClockTime timestamp = info->fps_n > 0 ? time_of_frame (info, number) : self->position;
  self->position = time_of_frame (info, number + 1);
  self->program.index = number;
  gst_object_sync_values (GST_OBJECT (self), timestamp);
  if (!gst_cl_user_program_update (&self->program, 0, segment, timestamp))
    return GST_FLOW_ERROR;

  GstFlowReturn flow = gst_cl_render (self->state, NULL, GST_CL_WORK_NEW_FRAME, draw, self, output);
  if (flow == GST_FLOW_OK) {
    GST_BUFFER_PTS (*output) = timestamp;
    GST_BUFFER_DURATION (*output) =
        info->fps_n > 0 ? self->position - timestamp : GST_CLOCK_TIME_NONE;
    GST_BUFFER_OFFSET (*output) = number;
    GST_BUFFER_OFFSET_END (*output) = number + 1;
    *output = gst_cl_user_program_finish (&self->program, *output, segment);
  }
  return flow;
}

static gboolean
start (GstBaseSrc *source)
{
  GST_CL_PROGRAM_SRC (source)->position = 0;
  return gst_cl_element_state_start (STATE (source));
}

static gboolean
stop (GstBaseSrc *source)
{
  gst_cl_user_program_stop (&GST_CL_PROGRAM_SRC (source)->program);
  gst_cl_element_state_stop (STATE (source));
  return TRUE;
}

static void
set_live (GstCLProgramSrc *self)
{
  gst_base_src_set_live (GST_BASE_SRC (self), self->is_live);
}

static void
finalize (GObject *object)
{
  gst_cl_user_program_finalize (&GST_CL_PROGRAM_SRC (object)->program);
  gst_cl_element_state_free (STATE (object));
  G_OBJECT_CLASS (PARENT_CLASS)->finalize (object);
}

static void
gst_cl_program_src_class_init (GstCLProgramSrcClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstBaseSrcClass *source_class = GST_BASE_SRC_CLASS (klass);

  object_class->finalize = finalize;
  gst_cl_user_program_install (object_class);
  gst_cl_element_state_install_properties (object_class);
  FIELD (is_live,
      g_param_spec_boolean ("is-live", "is-live", "Make frames as the clock goes", FALSE,
          G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
  DESCRIBE (klass, "program source", "Source", "Makes video with your OpenCL kernel");
  gst_cl_element_class_add_pad (GST_ELEMENT_CLASS (klass), "src", GST_PAD_SRC, GST_PAD_ALWAYS,
      GST_CL_FORMATS_ALL, GST_TYPE_PAD);

  source_class->fixate = fixate;
  source_class->set_caps = set_caps;
  source_class->decide_allocation = decide_allocation;
  source_class->query = query;
  source_class->is_seekable = is_seekable;
  source_class->do_seek = do_seek;
  source_class->get_times = get_times;
  source_class->start = start;
  source_class->stop = stop;
  GST_PUSH_SRC_CLASS (klass)->create = create;
}

static void
gst_cl_program_src_init (GstCLProgramSrc *self)
{
  self->state = gst_cl_element_state_new (GST_ELEMENT (self), NULL, GST_BASE_SRC_PAD (self));
  self->state->uses_images = TRUE;
  gst_cl_user_program_init (&self->program, self->state, FALSE);
  gst_cl_element_state_drain_before_eos (self->state);
  g_signal_connect (self, "notify::is-live", G_CALLBACK (set_live), NULL);
  gst_base_src_set_format (GST_BASE_SRC (self), GST_FORMAT_TIME);
}
