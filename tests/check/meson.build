# One test program for each C file in elements/, libs/ and interop/. support/environment.h says how
# to run one by hand.

check_includes = [root_include, include_directories('.')]
check_deps = [
  gst_check_dep, gst_app_dep, gstcl_dep, m_dep,
  dependency('gstreamer-allocators-1.0'), dependency('gstreamer-controller-1.0'),
]
if gst_analytics_dep.found()
  check_deps += declare_dependency(dependencies: gst_analytics_dep,
    compile_args: ['-DHAVE_ANALYTICS', '-DGST_USE_UNSTABLE_API'])
endif
if dovi_dep.found()
  check_deps += declare_dependency(compile_args: '-DHAVE_DOVI')
endif
support_dep = declare_dependency(
  link_with: static_library('support',
    'support/buffers.c', 'support/colour.c', 'support/compare.c', 'support/device.c',
    'support/elements.c', 'support/environment.c',
    'support/filter.c', 'support/formats.c', 'support/picture.c',
    'support/pipeline.c', 'support/stats.c',
    'references/convert.c', 'references/overlay.c', 'references/rotate.c', 'references/transpose.c',
    'references/alpha.c', 'references/recolour.c', 'support/hdrunits.c',
    include_directories: check_includes, dependencies: check_deps),
  include_directories: check_includes,
  dependencies: check_deps)

check_env = {
  # GStreamer would load and unload the library too, after which Wine forgets the stand-ins.
  'GST_PLUGIN_PATH': meson.project_build_root() / (is_windows ? 'gst/elements' : 'gst'),
  'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
}

# `layer` loads the rig's OpenCL layer. `discrete` runs a test again on a device disguised as a GPU
# with memory of its own, and `wide` only its cases test_wide_*, whose frames get a GPU's own
# kernels. `tiles` runs those once more, on a GPU with as many registers as NVIDIA's.
# `mali` runs it again on a GPU that shares memory by maps, and `boards` links
# rig-boards.h. `fork` gives each case a process, and so a rig, of its own. The slowest come first.
checks = {
  'elements/conformance': [],
  'elements/conformance-pictures': [],
  'elements/scaling': ['wide'],
  'elements/cloverlay': ['wide', 'tiles'],
  'elements/media': [],
  'elements/filters': ['wide', 'tiles'],
  'elements/clearpixels': ['wide', 'tiles'],
  'elements/masks': ['layer', 'wide'],
  'elements/warping': [],
  'elements/clconvert': ['wide'],
  'elements/cltranspose': [],
  'elements/clprogram': [],
  'elements/clcompositor': [],
  'elements/cldeinterlace': ['wide', 'tiles'],
  'elements/cldeshake': [],
  'elements/cltonemap': ['wide', 'tiles'],
  'elements/formats': ['wide'],
  'elements/cltransform': ['wide'],
  'elements/shapes': [],
  'elements/clbalance': ['layer', 'wide'],
  'elements/cllut': ['wide', 'tiles'],
  'elements/clchromakey': ['wide'],
  'elements/clxfade': [],
  'elements/chains': [],
  'elements/metas': [],
  'elements/mixing': [],
  'elements/timing': [],
  'elements/programmable': [],
  'elements/editing': [],
  'elements/passes': [],
  'elements/results': ['discrete', 'mali'],
  'elements/textures': [],
  'elements/transfers': ['discrete', 'mali'],
  'elements/vulkantranspose': [],
  'interop/cuda': [],
  'interop/host': ['layer', 'fork'],
  'libs/api': [],
  'libs/devices': ['layer'],
  'libs/faults': ['layer', 'discrete', 'mali'],
  'libs/geometry': [],
  'libs/queue': ['layer', 'discrete'],
  'libs/resources': ['layer', 'discrete', 'tiles'],
  'libs/support': [],
}
if codecparsers_dep.found()
  checks += {'elements/clhdrparse': ['wide']}
endif
if has_dma_buf
  checks += {'interop/dma-buf': ['layer', 'fork', 'boards']}
  checks += {'interop/rockchip': ['layer', 'fork', 'boards']}
endif
if gst_va_dep.found() and rig_has_va
  checks += {'interop/va': ['va', 'fork']}
endif

check_settings = {'timeout': 900, 'workdir': meson.project_source_root()}

# The rig needs POSIX. These suites skip their few cases that use it, and the others depend on it.
if is_windows
  foreach path, needs : checks
    if (path.startswith('elements/') and path != 'elements/vulkantranspose') or path in [
        'libs/api', 'libs/geometry', 'libs/support']
      name = path.replace('/', '-')
      test(name, executable(name, path + '.c', '../windows/no-rig.c', dependencies: support_dep),
        env: check_env, depends: plugins, suite: 'check', kwargs: check_settings)
    endif
  endforeach
  subdir_done()
endif

foreach path, needs : checks
  name = path.replace('/', '-')
  program = executable(name, path + '.c', get_option('b_sanitize') == 'thread' ? 'support/tsan.c' : [],
    export_dynamic: get_option('b_sanitize') == 'thread',
    dependencies: [support_dep, 'va' in needs ? rig_va_dep : rig_dep,
      'boards' in needs ? rig_boards_dep : []])
  common = check_settings + {
    'depends': plugins + ('va' in needs ? rig_va_depends : rig_depends),
    'suite': path == 'libs/faults' ? 'faults' : 'check',
  }
  env = check_env
  env += 'layer' in needs ? rig_layer_env : {}
  env += 'va' in needs ? rig_va_env : {}
  env += 'fork' in needs ? {'CK_FORK': 'yes', 'CK_DEFAULT_TIMEOUT': '300'} : {}
  test(name, program, env: env, kwargs: common)
  if 'discrete' in needs or 'wide' in needs
    env = check_env + rig_layer_env + {'RIG_MODES': 'discrete-gpu,slow-kernels'}
    env += 'wide' in needs ? {'GST_CHECKS': 'test_wide_*'} : {}
    test(name + '-discrete', program, env: env, kwargs: common)
  endif
  if 'tiles' in needs
    env += {'RIG_MODES': 'discrete-gpu,many-registers'}
    test(name + '-large-tiles', program, env: env, kwargs: common)
  endif
  if 'mali' in needs
    env = check_env + rig_layer_env + {'RIG_MODES': 'mali', 'GST_CL_TEST_ELEMENTS': 'cltranspose'}
    test(name + '-mali', program, env: env, kwargs: common)
  endif
endforeach
