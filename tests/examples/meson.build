solarize = shared_module('gstsolarize', 'clsolarize.c', dependencies: gstcl_dep)

test('own-context',
  executable('own-context', 'own-context.c', dependencies: [gstcl_dep, gst_app_dep]),
  env: check_env, depends: plugins, suite: 'examples', timeout: 300)

if gstcl_gir.length() > 0
  library_dir = meson.project_build_root() / 'gst/cl'
  test('live-params', find_program('live-params.py'),
    env: check_env + {'GI_TYPELIB_PATH': library_dir, 'LD_LIBRARY_PATH': library_dir},
    depends: [plugins, gstcl_gir], suite: 'examples', timeout: 300)
endif

test('gst-cl-devices', devices_command, args: '--check',
  env: check_env, depends: plugins, suite: 'examples', timeout: 300)
