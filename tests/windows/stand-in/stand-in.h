/* Stand-ins for a GPU's drivers under Wine. They lie beside the program, and pass on to Wine's own
 * libraries whatever they do not add:
 *
 * - d3d11.dll adds the planar textures NV12, P010 and P016, and counts textures and copies.
 * - OpenCL.dll adds the sharing extensions of the vendor in $STAND_IN_VENDOR: intel, amd, nvidia,
 *   khronos for cl_khr_d3d11_sharing alone, or none.
 *
 * A call that breaks a specification fails as that says, is printed, and counts as a violation. */
#pragma once

#define COBJMACROS
#include <d3d11.h>
#include <glib.h>

/* The numbers are atomic. */
typedef struct {
  /* Alive now. */
  gint textures;
  gint contexts, images; /* of OpenCL, with a Direct3D 11 device or texture */
  gint acquired;

  /* So far. */
  gint imports, violations;
  gint host_copies; /* to or from a staging texture, but for OpenCL's own */
  gint gpu_copies, draws;

  /* For a test to set. */
  gboolean refuses_arrays; /* as a driver might, though its extension allows them */
  gboolean fails_to_acquire, fails_to_release;
  void (*on_hand_over) (void); /* runs in each acquire and release */
} StandIn;

/* All of these are in d3d11.dll. */

StandIn *stand_in (void);

/* Returns @status. */
int stand_in_violation (int status, const char *what);

gboolean stand_in_is_planar (DXGI_FORMAT format);

/* Copies one plane of a slice to or from @bytes, whose rows have @row bytes each. */
void stand_in_transfer (ID3D11Texture2D *texture, UINT slice, guint plane, guint8 *bytes, gsize row,
    gboolean to_texture);
