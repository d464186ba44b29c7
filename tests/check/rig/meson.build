# The driver rig. README.md describes the variables that tests use.

rig_glib_dep = dependency('glib-2.0')

# Shared, so that the test, the layer and the driver see one copy of its state.
rig_library = shared_library('rig', 'faults.c', 'state.c', dependencies: rig_glib_dep)
rig_dep = declare_dependency(link_with: rig_library, include_directories: '.',
  dependencies: rig_glib_dep)

rig_layer = shared_module('rig-layer',
  'layer/calls.c', 'layer/disguises.c', 'layer/layer.c', 'layer/references.c', 'layer/waits.c',
  dependencies: [rig_dep, opencl_dep.partial_dependency(compile_args: true, includes: true)],
  gnu_symbol_visibility: 'hidden')

rig_depends = [rig_layer]
rig_layer_env = {'OPENCL_LAYERS': rig_layer.full_path()}

subdir('selftest')
