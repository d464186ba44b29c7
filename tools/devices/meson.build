devices_command = executable('gst-cl-devices',
  'check.c', 'checks-colour.c', 'checks-filters.c', 'checks-geometry.c', 'checks-mixing.c',
  'checks-programs.c', 'devices.c', 'pattern.c', 'report.c', 'run.c', 'timing.c', 'trial.c',
  dependencies: [gstcl_dep, m_dep, dependency('gstreamer-app-1.0', version: gst_required)],
  install: true,
  install_rpath: get_option('prefix') / get_option('libdir'))
