/* The counters and modes that a test, the layer and the driver share. */
#include "rig-private.h"

static int counters[RIG_N_COUNTERS];
static int created[RIG_N_KINDS];
static int live[RIG_N_KINDS];
static int current_modes;

__attribute__ ((constructor)) static void
read_modes_from_environment (void)
{
  static const GDebugKey names[] = {
    { "discrete-gpu", RIG_DISCRETE_GPU },
    { "embedded-profile", RIG_EMBEDDED_PROFILE },
    { "no-images", RIG_NO_IMAGES },
    { "empty-platform", RIG_EMPTY_PLATFORM },
    { "slow-kernels", RIG_SLOW_KERNELS },
    { "slow-launches", RIG_SLOW_LAUNCHES },
    { "slow-calls", RIG_SLOW_CALLS },
    { "vector-cpu", RIG_VECTOR_CPU },
    { "many-registers", RIG_MANY_REGISTERS },
    { "serial", RIG_SERIAL },
    { "va-sharing", RIG_VA_SHARING },
    { "khr-dma-buf", RIG_KHR_DMA_BUF },
    { "neo-dma-buf", RIG_NEO_DMA_BUF },
    { "arm-dma-buf", RIG_ARM_DMA_BUF },
    { "foreign-display", RIG_FOREIGN_DISPLAY },
    { "nv12-sharing-only", RIG_NV12_SHARING_ONLY },
    { "tiled-surfaces", RIG_TILED_SURFACES },
    { "arm-kernels-only", RIG_ARM_KERNELS_ONLY },
    { "record-encoder", RIG_RECORD_ENCODER },
    { "mali", RIG_MALI },
    { "own-pitch", RIG_OWN_PITCH },
    { "wrong-pixels", RIG_WRONG_PIXELS },
  };

  rig_set_modes (g_parse_debug_string (g_getenv ("RIG_MODES"), names, G_N_ELEMENTS (names)));
}

void
rig_set_modes (RigModes modes)
{
  g_atomic_int_set (&current_modes, modes);
}

RigModes
rig_get_modes (void)
{
  return g_atomic_int_get (&current_modes);
}

guint
rig_count (RigCounter counter)
{
  return g_atomic_int_get (&counters[counter]);
}

guint
rig_created (RigKind kind)
{
  return g_atomic_int_get (&created[kind]);
}

guint
rig_live (RigKind kind)
{
  return g_atomic_int_get (&live[kind]);
}

guint
rig_live_cl_objects (void)
{
  guint sum = 0;

  for (RigKind kind = RIG_CL_CONTEXT; kind <= RIG_CL_EVENT; kind++)
    sum += rig_live (kind);
  return sum;
}

guint
rig_host_copies (void)
{
  return rig_count (RIG_CL_UPLOADS) + rig_count (RIG_CL_DOWNLOADS) + rig_count (RIG_CL_MAPS) +
      rig_count (RIG_VA_GET_IMAGES) + rig_count (RIG_VA_PUT_IMAGES) +
      rig_count (RIG_VA_DERIVED_MAPS);
}

void
rig_increment (RigCounter counter)
{
  g_atomic_int_inc (&counters[counter]);
}

void
rig_note_created (RigKind kind)
{
  g_atomic_int_inc (&created[kind]);
}

void
rig_add_live (RigKind kind, int change)
{
  g_atomic_int_add (&live[kind], change);
}

void
rig_violation (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *message = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_printerr ("rig: violation: %s\n", message);
  rig_increment (RIG_VIOLATIONS);
}
