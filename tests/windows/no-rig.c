/* The rig is not built for Windows, and the cases that need it are skipped before they call it. */
#include "rig/rig.h"

guint
rig_count (RigCounter counter)
{
  g_error ("Windows has no rig");
}
