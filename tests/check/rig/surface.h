/* The pretend GPU's surfaces and its queue of work, which the VA driver and the layer share. */
#pragma once

#include "dma-buf.h"
#include "picture.h"
#include "rig-private.h"

/* Everything here needs this lock, which lasts to the end of the scope. */
#define RIG_LOCK_GPU() \
  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) gpu_locker = g_rec_mutex_locker_new (&rig_gpu_lock)
extern GRecMutex rig_gpu_lock;

typedef struct {
  guint id;
  void *display;
  int fd;
  RigMapping mapping;
  RigPicture picture;
  gboolean destroyed;
  guint last_job;
  /* Planes that OpenCL has an image of, and the number that it holds. The counts are atomic. */
  gboolean plane_is_shared[2];
  int planes_read, planes_written;
} RigSurface;

void rig_add_display (void *display);
void rig_remove_display (void *display);
gboolean rig_is_display (void *display);

/* Takes @fd, unless it cannot be mapped. As in real drivers, the lowest free ID is used again. */
RigSurface *rig_surface_new (void *display, int fd, const RigPicture *layout);
RigSurface *rig_surface_find (void *display, guint id);
/* The oldest surface on the same file as @fd, or NULL. */
RigSurface *rig_surface_find_by_fd (int fd);
void rig_surface_destroy (RigSurface *surface);
/* A reference keeps a destroyed surface's memory. Neither call needs the lock. */
RigSurface *rig_surface_ref (RigSurface *surface);
void rig_surface_unref (RigSurface *surface);
/* Reports a violation if OpenCL holds @surface in a way that excludes this access. */
void rig_surface_check_access (RigSurface *surface, gboolean write, const char *action);

typedef struct RigJob RigJob;
struct RigJob {
  void (*run) (const RigJob *job);
  RigSurface *target, *source;
  RigRegion target_region, source_region;
  guint frame_number;
};

/* Jobs run in order, but only once something waits for them. Returns the job's number. */
guint rig_submit_job (const RigJob *job);
void rig_finish_job (guint number);
gboolean rig_job_is_finished (guint number);
/* What waiting on a DMA-BUF's fences does. Takes the lock itself. */
void rig_finish_jobs_on_fd (int fd);

/* The pictures that the encoder has read, each freed by g_free (). */
extern GQueue rig_encoded_pictures;
