gstcl_sources = run_command('sh', '-c', 'ls *.c */*.c', check: true).stdout().split()
gstcl_deps = [gst_dep, gst_base_dep, gst_video_dep, gio_dep, opencl_dep, m_dep]

gstcl = library('gstcl-1.0', gstcl_sources, '../geometry/orientation.c', kernel_resources,
  include_directories: root_include,
  dependencies: gstcl_deps,
  soversion: 0,
  install: true)
gstcl_dep = declare_dependency(link_with: gstcl, include_directories: root_include,
  dependencies: gstcl_deps)
