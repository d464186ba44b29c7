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
