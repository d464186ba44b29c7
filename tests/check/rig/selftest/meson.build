rig_selftest_env = {'CK_DEFAULT_TIMEOUT': '120'}
rig_selftest_deps = [rig_dep, gst_check_dep, opencl_dep]

test('rig-layer', executable('layer', 'layer.c', 'device.c', dependencies: rig_selftest_deps),
  env: rig_selftest_env + rig_layer_env + {'GST_REGISTRY_DISABLE': 'yes'},
  depends: rig_depends, suite: 'rig', timeout: 300)
