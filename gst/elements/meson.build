# Each cl*.c is the element of that name. The other files are what several of them share.
element_sources = run_command('sh', '-c', 'ls *.c ../ops/*.c', check: true).stdout().split()

element_list = ''
foreach source : element_sources
  if source.startswith('cl')
    element_list += ' ELEMENT (@0@)'.format(fs.stem(source))
  endif
endforeach
configure_file(output: 'element-list.h', configuration: {'ELEMENTS': element_list})

plugins += shared_module('gstopencl', element_sources, '../geometry/transposesettings.c',
  dependencies: [gstcl_dep, gio_dep, m_dep],
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: plugins_dir)
