project('OpenCL-Headers', version: '3.0')

meson.override_dependency('OpenCL-Headers',
  declare_dependency(include_directories: include_directories('.', is_system: true)))
