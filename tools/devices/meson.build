devices_command = executable('gst-cl-devices', 'devices.c', 'trial.c',
  dependencies: gstcl_dep,
  install: true,
  install_rpath: get_option('prefix') / get_option('libdir'))
