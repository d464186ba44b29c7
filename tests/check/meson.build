# One test program for each C file in elements/ and libs/. After adding a file, run
# `meson setup --reconfigure build`. support/environment.h says how to run one by hand.

sources = {}
foreach folder : ['support', 'references', 'elements', 'libs']
  listing = run_command('sh', '-c', 'ls "$0"/*.c', folder, check: false)
  sources += {folder: listing.stdout().split()}
endforeach

check_includes = [root_include, include_directories('.')]
gst_controller_dep = dependency('gstreamer-controller-1.0', version: gst_required)
check_deps = [
  gst_check_dep, gst_app_dep, gst_base_dep, gst_controller_dep, gst_video_dep, opencl_dep, m_dep,
]
support_dep = declare_dependency(
  link_whole: static_library('support', sources['support'],
    include_directories: check_includes, dependencies: check_deps),
  include_directories: check_includes,
  dependencies: check_deps)

references = []
if sources['references'].length() > 0
  references = static_library('references', sources['references'],
    include_directories: check_includes, dependencies: check_deps)
endif

check_env = {
  'GST_PLUGIN_PATH': meson.project_build_root() / 'gst',
  'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
}
discrete_env = check_env + rig_layer_env + {'RIG_MODES': 'discrete-gpu,slow-kernels'}

core_tests = [
  'elements-cloverlay', 'elements-clprogram', 'elements-cltranspose', 'elements-media',
  'elements-mixing', 'elements-transfers', 'libs-devices', 'libs-resources', 'libs-support',
]
# These run a second time on a device disguised as a GPU with memory of its own.
discrete_tests = ['elements-transfers', 'libs-resources']

foreach folder : ['elements', 'libs']
  foreach source : sources[folder]
    name = folder + '-' + fs.stem(source)
    program = executable(name, source, link_with: references,
      dependencies: [support_dep, rig_dep, get_variable('gstcl_dep', [])])
    common = {
      'depends': plugins + rig_depends,
      'suite': name in core_tests ? ['core'] : [],
      'timeout': 600,
      'workdir': meson.project_source_root(),
    }
    test(name, program, env: check_env + (folder == 'libs' ? rig_layer_env : {}), kwargs: common)
    if name in discrete_tests
      test(name + '-discrete', program, env: discrete_env, kwargs: common)
    endif
  endforeach
endforeach
