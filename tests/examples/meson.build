solarize = shared_module('gstsolarize', 'clsolarize.c', dependencies: gstcl_dep)

test('own-context',
  executable('own-context', 'own-context.c', dependencies: [gstcl_dep, gst_app_dep]),
  env: check_env, depends: plugins, suite: 'examples', timeout: 300)

if gstcl_gir.length() > 0
  library_dir = meson.project_build_root() / 'gst/cl'
  foreach example : ['live-params', 'own-kernel']
    test(example, find_program(example + '.py'),
      env: check_env + {'GI_TYPELIB_PATH': library_dir, 'LD_LIBRARY_PATH': library_dir},
      depends: [plugins, gstcl_gir], suite: 'examples', timeout: 300)
  endforeach
endif

test('tensor', find_program('tensor.py'),
  env: check_env, depends: plugins, suite: 'examples', timeout: 300)

# OpenCV's pkg-config file comes only with all its modules, and this needs one.
if add_languages('cpp', native: false, required: false)
  cpp = meson.get_compiler('cpp')
  opencv_args = ['-isystem', '/usr/include/opencv4']
  opencv_dep = cpp.find_library('opencv_core',
    has_headers: 'opencv2/core/ocl.hpp', header_args: opencv_args, required: false)
  if opencv_dep.found()
    test('opencv-umat',
      executable('opencv-umat', 'opencv-umat.cpp',
        cpp_args: opencv_args, dependencies: [gstcl_dep, gst_app_dep, opencv_dep]),
      env: check_env + {'OPENCV_OPENCL_DEVICE': ':ALL:0'},
      depends: plugins, suite: 'examples', timeout: 300)
  endif
endif

test('gst-cl-devices', devices_command, args: '--check',
  env: check_env, depends: plugins, suite: 'examples', timeout: 300)
