/* Keeps the displays and their surfaces. */
#include "surface.h"

#include <unistd.h>

GRecMutex rig_gpu_lock;

static GSList *displays;
/* Oldest first. */
static GList *surfaces;

void
rig_add_display (void *display)
{
  displays = g_slist_prepend (displays, display);
}

void
rig_remove_display (void *display)
{
  displays = g_slist_remove (displays, display);
}

gboolean
rig_is_display (void *display)
{
  return g_slist_find (displays, display) != NULL;
}

RigSurface *
rig_surface_find (void *display, guint id)
{
  for (GList *link = surfaces; link; link = link->next) {
    RigSurface *surface = link->data;
    if (surface->display == display && surface->id == id)
      return surface;
  }
  return NULL;
}

RigSurface *
rig_surface_find_by_fd (int fd)
{
  for (GList *link = surfaces; link; link = link->next) {
    RigSurface *surface = link->data;
    if (rig_mapping_is_of (&surface->mapping, fd))
      return surface;
  }
  return NULL;
}

RigSurface *
rig_surface_new (void *display, int fd, const RigPicture *layout)
{
  RigSurface surface = { .display = display, .fd = fd, .picture = *layout };

  if (!rig_mapping_open (&surface.mapping, fd))
    return NULL;
  surface.picture.data = surface.mapping.data;
  while (rig_surface_find (display, surface.id))
    surface.id++;

  RigSurface *shared = g_atomic_rc_box_dup (sizeof surface, &surface);
  surfaces = g_list_append (surfaces, shared);
  rig_note_created (RIG_VA_SURFACE);
  rig_add_live (RIG_VA_SURFACE, +1);
  return shared;
}

void
rig_surface_destroy (RigSurface *surface)
{
  rig_finish_job (surface->last_job);
  rig_surface_check_access (surface, TRUE, "destroys");
  surface->destroyed = TRUE;
  close (surface->fd);
  surfaces = g_list_remove (surfaces, surface);
  rig_add_live (RIG_VA_SURFACE, -1);
  rig_surface_unref (surface);
}

RigSurface *
rig_surface_ref (RigSurface *surface)
{
  return g_atomic_rc_box_acquire (surface);
}

static void
clear_surface (void *data)
{
  RigSurface *surface = data;

  rig_mapping_close (&surface->mapping);
}

void
rig_surface_unref (RigSurface *surface)
{
  g_atomic_rc_box_release_full (surface, clear_surface);
}

void
rig_surface_check_access (RigSurface *surface, gboolean write, const char *action)
{
  /* The specification forbids two readers too, but nobody after a tee can help that. */
  if (g_atomic_int_get (&surface->planes_written) > 0 ||
      (write && g_atomic_int_get (&surface->planes_read) > 0))
    rig_violation ("VA %s surface %u, which OpenCL has not released", action, surface->id);
}

void
rig_finish_jobs_on_fd (int fd)
{
  RIG_LOCK_GPU ();

  for (GList *link = surfaces; link; link = link->next) {
    RigSurface *surface = link->data;
    if (!rig_job_is_finished (surface->last_job) && rig_mapping_is_of (&surface->mapping, fd))
      rig_finish_job (surface->last_job);
  }
}
