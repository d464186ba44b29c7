# What only Windows has. These tests run under Wine, by tools/windows.

# Windows takes a library from the program's own folder first, so these must be built here.
stand_in_args = {
  'name_prefix': '',
  'dependencies': [dependency('glib-2.0'), cc.find_library('uuid'), cc.find_library('dxguid'),
    opencl_dep.partial_dependency(compile_args: true)],
}
stand_in_d3d11 = shared_library('d3d11', 'stand-in/d3d11.c', 'stand-in/planar.c',
  kwargs: stand_in_args)
stand_in_opencl = shared_library('OpenCL',
  'stand-in/forward.c', 'stand-in/opencl.c', 'stand-in/sharing.c',
  link_with: stand_in_d3d11, kwargs: stand_in_args)
windows_test = check_settings + {'suite': 'windows', 'depends': plugins + stand_in_opencl}

test('windows-files', executable('files', 'files.c', dependencies: support_dep),
  env: check_env, kwargs: windows_test)

if gst_d3d11_dep.found()
  d3d11_suite = executable('sharing', 'sharing.c', 'frames.c',
    c_args: '-DGST_USE_UNSTABLE_API',
    link_with: stand_in_d3d11,
    dependencies: [support_dep, gst_d3d11_dep])
  foreach vendor : ['intel', 'amd', 'nvidia', 'khronos', 'none']
    test('d3d11-' + vendor, d3d11_suite,
      env: check_env + {'STAND_IN_VENDOR': vendor}, kwargs: windows_test)
  endforeach
  test('d3d11-two-devices', d3d11_suite,
    env: check_env + {'STAND_IN_VENDOR': 'intel', 'POCL_DEVICES': 'basic pthread'},
    kwargs: windows_test)
endif

test('main-job', find_program('main-job'), args: meson.current_build_dir(), kwargs: windows_test)
