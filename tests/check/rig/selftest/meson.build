rig_selftests = {'layer': false, 'dma-buf': false}
if rig_has_va
  rig_selftests += {'elements': true, 'ffmpeg': true, 'va-sharing': true}
endif

rig_device = static_library('device', 'device.c', dependencies: [rig_dep, gst_check_dep, opencl_dep])

foreach name, uses_va : rig_selftests
  rig_selftest = executable(name, name + '.c', link_with: rig_device,
    dependencies: [gst_check_dep, opencl_dep,
      uses_va ? [rig_va_dep, rig_libva_dep, rig_libva_drm_dep] : [rig_dep]])
  test('rig-' + name, rig_selftest,
    env: (uses_va ? rig_va_env : rig_layer_env) + {'CK_DEFAULT_TIMEOUT': '120'}
      + (name == 'elements' ? {} : {'GST_REGISTRY_DISABLE': 'yes'}),
    depends: uses_va ? rig_va_depends : rig_depends, suite: 'rig', timeout: 300)
endforeach

new_element = shared_module('gstopencl', 'new-element.c', dependencies: gst_dep,
  override_options: rig_options)
lose_frame = shared_module('lose-frame', 'lose-frame.c', dependencies: [gst_app_dep, dependency('dl')],
  override_options: rig_options)
test('rig-devices-check',
  executable('devices-check', 'devices-check.c', dependencies: gst_check_dep),
  env: (rig_has_va and gst_va_dep.found() ? rig_va_env : rig_layer_env) + {
    'CK_DEFAULT_TIMEOUT': '600',
    'CK_FORK': 'yes',
    'DEVICES_COMMAND': devices_command.full_path(),
    'GST_PLUGIN_PATH': meson.project_build_root() / 'gst',
    'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
    'LOSE_FRAME': lose_frame.full_path(),
    'NEW_ELEMENT_PLUGIN': meson.current_build_dir(),
    'NEW_ELEMENT_REGISTRY': meson.current_build_dir() / 'new-element.bin',
  },
  depends: [plugins, devices_command, new_element, lose_frame,
    rig_has_va ? rig_va_depends : rig_depends],
  suite: 'rig', timeout: 900)
