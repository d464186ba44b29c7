/* Holds VA's work back until something waits for it, so that a missing wait shows every time. */
#include "surface.h"

GQueue rig_encoded_pictures;

static GQueue waiting;
static guint n_finished;

guint
rig_submit_job (const RigJob *job)
{
  g_queue_push_tail (&waiting, g_memdup2 (job, sizeof *job));
  guint number = n_finished + waiting.length;

  /* Destroying a surface finishes its last job, so jobs need no references. */
  if (job->source) {
    rig_surface_check_access (job->source, FALSE, "reads");
    job->source->last_job = number;
  }
  if (job->target) {
    rig_surface_check_access (job->target, TRUE, "writes");
    job->target->last_job = number;
  }
  return number;
}

gboolean
rig_job_is_finished (guint number)
{
  return number <= n_finished;
}

void
rig_finish_job (guint number)
{
  while (!rig_job_is_finished (number)) {
    g_autofree RigJob *job = g_queue_pop_head (&waiting);

    job->run (job);
    n_finished++;
  }
}
