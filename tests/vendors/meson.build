# What tools/vendors runs Intel's runtime with.

if rig_has_va and gst_va_dep.found()
  recorder = shared_module('recorder', 'recorder.c',
    dependencies: [rig_glib_dep, rig_headers], gnu_symbol_visibility: 'hidden')
  player = executable('play', 'play.c', dependencies: gstcl_dep)
  vendors_env = rig_va_env + check_env + {
    'OPENCL_LAYERS': recorder.full_path(),
    'GST_REGISTRY': rig_va_env['GST_REGISTRY'],
  }
  lines = []
  foreach name, value : vendors_env
    lines += name + '=' + value
  endforeach
  configure_file(input: 'environment.in', output: 'environment',
    configuration: {'LINES': '\n'.join(lines)})
  alias_target('vendors', recorder, player, rig_driver, rig_shim, plugins)
endif
