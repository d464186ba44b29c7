project('gst-opencl', 'c',
  version: '0.1.0',
  license: 'LGPL-2.1-or-later',
  meson_version: '>= 1.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'])

cc = meson.get_compiler('c')
fs = import('fs')
gnome = import('gnome')
is_windows = host_machine.system() == 'windows'

gst_required = '>= 1.22'
gst_dep = dependency('gstreamer-1.0', version: gst_required)
gst_base_dep = dependency('gstreamer-base-1.0', version: gst_required)
gst_video_dep = dependency('gstreamer-video-1.0', version: gst_required)
gio_dep = dependency('gio-2.0')
# A vendor's driver may bring the library and nothing else.
opencl_dep = dependency('OpenCL', required: false)
opencl_library = opencl_dep.found() ? opencl_dep : cc.find_library('OpenCL')
if not opencl_dep.found()
  opencl_dep = declare_dependency(dependencies: [opencl_library, dependency('OpenCL-Headers')])
endif
m_dep = cc.find_library('m')

add_project_arguments(
  '-Wno-unused-parameter', '-Wno-missing-field-initializers', '-Wmissing-prototypes',
  '-DCL_TARGET_OPENCL_VERSION=300', '-DCL_USE_DEPRECATED_OPENCL_1_2_APIS',
  '-DPACKAGE="@0@"'.format(meson.project_name()),
  '-DVERSION="@0@"'.format(meson.project_version()),
  language: 'c')

root_include = include_directories('.')
plugins_dir = get_option('libdir') / 'gstreamer-1.0'
plugins = []

subdir('gst/kernels')
subdir('gst/cl')
subdir('gst/ops')
subdir('gst/elements')
subdir('gst/vulkantranspose')
subdir('docs')
subdir('tools/devices')
install_subdir('tests/examples/kernels', install_dir: get_option('datadir') / 'gst-opencl')

gst_check_dep = dependency('gstreamer-check-1.0', version: gst_required,
  required: get_option('tests').disable_auto_if(meson.is_subproject()))
if gst_check_dep.found()
  gst_app_dep = dependency('gstreamer-app-1.0', version: gst_required)
  if not is_windows
    subdir('tests/check/rig')
  endif
  subdir('tests/check')
  if not is_windows
    subdir('tests/examples')
    subdir('tests/docs')
    subdir('tests/benchmarks')
    subdir('tests/vendors')
  elif meson.is_cross_build()
    subdir('tests/windows')
  endif
endif

devenv = environment()
devenv.prepend('GST_PLUGIN_PATH', meson.project_build_root() / 'gst')
meson.add_devenv(devenv)
