/* Turns each picture given to a decoder, encoder or postprocessor into a job. */
#include "driver.h"

#include "h264.h"

typedef struct {
  VAEntrypoint entrypoint;
  guint width, height;
  guint n_pictures;
  /* Of the picture that has been begun. */
  VASurfaceID surface;
  VASurfaceID vpp_source;
  VABufferID coded_buffer;
  RigJob job;
} Context;

static VAStatus
create_context (VADriverContextP driver, VAConfigID config_id, int width, int height, int flags,
    VASurfaceID *targets, int n_targets, VAContextID *id)
{
  RIG_LOCK_GPU ();
  const Config *config = rig_object_find (driver, OBJECT_CONFIG, config_id);
  if (!config)
    return VA_STATUS_ERROR_INVALID_CONFIG;

  Context context = { config->entrypoint, width, height };
  *id = rig_object_add (driver, OBJECT_CONTEXT, g_memdup2 (&context, sizeof context));
  return VA_STATUS_SUCCESS;
}

static VAStatus
destroy_context (VADriverContextP driver, VAContextID id)
{
  RIG_LOCK_GPU ();

  return rig_object_remove (driver, OBJECT_CONTEXT, id) ? VA_STATUS_SUCCESS
                                                        : VA_STATUS_ERROR_INVALID_CONTEXT;
}

static VAStatus
begin_picture (VADriverContextP driver, VAContextID id, VASurfaceID surface)
{
  RIG_LOCK_GPU ();
  Context *context = rig_object_find (driver, OBJECT_CONTEXT, id);
  if (!context)
    return VA_STATUS_ERROR_INVALID_CONTEXT;

  context->surface = surface;
  context->vpp_source = VA_INVALID_SURFACE;
  context->coded_buffer = VA_INVALID_ID;
  context->job = (RigJob){ .frame_number = context->n_pictures++ };
  return VA_STATUS_SUCCESS;
}

static RigRegion
region_from (const VARectangle *given)
{
  return given ? (RigRegion){ given->x, given->y, given->width, given->height } : (RigRegion){ 0 };
}

static void
read_parameters (Context *context, const Buffer *buffer)
{
  const void *data = buffer->data;

  if (buffer->type == VASliceDataBufferType) {
    rig_h264_read_number (data, buffer->size, &context->job.frame_number);
  } else if (buffer->type == VAEncPictureParameterBufferType) {
    context->coded_buffer = ((const VAEncPictureParameterBufferH264 *) data)->coded_buf;
  } else if (buffer->type == VAProcPipelineParameterBufferType) {
    const VAProcPipelineParameterBuffer *pipeline = data;

    context->vpp_source = pipeline->surface;
    context->job.source_region = region_from (pipeline->surface_region);
    context->job.target_region = region_from (pipeline->output_region);
  }
}

static VAStatus
render_picture (VADriverContextP driver, VAContextID id, VABufferID *buffers, int count)
{
  RIG_LOCK_GPU ();
  Context *context = rig_object_find (driver, OBJECT_CONTEXT, id);
  if (!context)
    return VA_STATUS_ERROR_INVALID_CONTEXT;

  for (int i = 0; i < count; i++) {
    const Buffer *buffer = rig_object_find (driver, OBJECT_BUFFER, buffers[i]);
    if (!buffer)
      return VA_STATUS_ERROR_INVALID_BUFFER;
    read_parameters (context, buffer);
  }
  return VA_STATUS_SUCCESS;
}

static void
run_decode (const RigJob *job)
{
  rig_picture_draw (&job->target->picture, job->frame_number);
}

static VAStatus
submit_decode (RigJob *job, RigSurface *target)
{
  job->run = run_decode;
  job->target = target;
  rig_submit_job (job);
  return VA_STATUS_SUCCESS;
}

static void
run_encode (const RigJob *job)
{
  if (rig_has_mode (RIG_RECORD_ENCODER))
    g_queue_push_tail (&rig_encoded_pictures, rig_picture_duplicate (&job->source->picture));
}

static VAStatus
submit_encode (Context *context, RigSurface *source, Buffer *coded)
{
  g_autoptr (GBytes) frame =
      rig_h264_write_frame (context->width, context->height, context->job.frame_number);
  gsize size = g_bytes_get_size (frame);

  if (!coded || coded->size < size)
    return VA_STATUS_ERROR_INVALID_BUFFER;
  memcpy (coded->data, g_bytes_get_data (frame, NULL), size);
  coded->segment.size = size;

  context->job.run = run_encode;
  context->job.source = source;
  coded->encode_job = rig_submit_job (&context->job);
  return VA_STATUS_SUCCESS;
}

static void
run_scale (const RigJob *job)
{
  rig_picture_scale (
      &job->target->picture, job->target_region, &job->source->picture, job->source_region);
}

/* A region that was not given is the whole picture. Returns whether it lies inside. */
static gboolean
complete_region (RigRegion *region, const RigPicture *picture)
{
  if (region->width == 0 || region->height == 0)
    *region = (RigRegion){ 0, 0, picture->width, picture->height };
  return (guint64) region->x + region->width <= picture->width &&
      (guint64) region->y + region->height <= picture->height;
}

static VAStatus
submit_scale (RigJob *job, RigSurface *target, RigSurface *source)
{
  if (!source)
    return VA_STATUS_ERROR_INVALID_SURFACE;
  if (!complete_region (&job->source_region, &source->picture) ||
      !complete_region (&job->target_region, &target->picture))
    return VA_STATUS_ERROR_INVALID_PARAMETER;

  job->run = run_scale;
  job->source = source;
  job->target = target;
  rig_submit_job (job);
  return VA_STATUS_SUCCESS;
}

static VAStatus
end_picture (VADriverContextP driver, VAContextID id)
{
  RIG_LOCK_GPU ();
  Context *context = rig_object_find (driver, OBJECT_CONTEXT, id);
  if (!context)
    return VA_STATUS_ERROR_INVALID_CONTEXT;
  RigSurface *surface = find_surface (driver, context->surface);
  if (!surface)
    return VA_STATUS_ERROR_INVALID_SURFACE;

  switch (context->entrypoint) {
    case VAEntrypointVLD:
      return submit_decode (&context->job, surface);
    case VAEntrypointEncSlice:
      return submit_encode (
          context, surface, rig_object_find (driver, OBJECT_BUFFER, context->coded_buffer));
    default:
      return submit_scale (&context->job, surface, find_surface (driver, context->vpp_source));
  }
}

void
rig_install_contexts (VADriverContextP driver)
{
  driver->vtable->vaCreateContext = create_context;
  driver->vtable->vaDestroyContext = destroy_context;
  driver->vtable->vaBeginPicture = begin_picture;
  driver->vtable->vaRenderPicture = render_picture;
  driver->vtable->vaEndPicture = end_picture;
}
