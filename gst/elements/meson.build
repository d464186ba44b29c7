# Each is in the C file of its name.
elements = [
  'clblur', 'clcolorkey', 'clcompositor', 'clconvert', 'clconvolution', 'cldeinterlace',
  'cldeshake', 'cldownload', 'cledge', 'clfilterapp', 'clmorphology', 'clnlmeans', 'cloverlay',
  'cloverlaycompositor', 'clpad', 'clprogram', 'clprogrammixer', 'clprogramsrc', 'clremap',
  'cltonemap', 'cltranspose', 'clunsharp', 'clupload', 'clxfade',
  'clbalance', 'clchromakey', 'cllut', 'cltransform',
]
element_sources = [
  'compositorpad.c', 'plugin.c', 'programfilter.c', 'properties.c', 'transfer.c', 'userprogram.c',
  'programpad.c', 'resultposter.c', 'usereditor.c', 'uservalues.c', 'sequencer.c',
  'sequencer-frames.c',
  '../geometry/transposesettings.c',
]
element_deps = [gstcl_dep, gio_dep, m_dep]

codecparsers_dep = dependency('gstreamer-codecparsers-1.0', version: gst_required,
  required: get_option('hdrparse'))
dovi_dep = dependency('dovi', version: '>= 3.3', required: get_option('dovi'))
if dovi_dep.found()
  dovi_dep = declare_dependency(dependencies: dovi_dep, compile_args: '-DHAVE_DOVI')
endif
if codecparsers_dep.found()
  elements += 'clhdrparse'
  element_sources += ['../ops/dolby.c', '../ops/hdrreader.c']
  element_deps += [codecparsers_dep, dovi_dep]
endif

element_list = ''
foreach element : elements
  element_sources += element + '.c'
  element_list += ' ELEMENT (@0@)'.format(element)
endforeach
configure_file(output: 'element-list.h', configuration: {'ELEMENTS': element_list})

plugins += shared_module('gstopencl', element_sources, ops_sources,
  dependencies: element_deps,
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: plugins_dir,
  install_rpath: '$ORIGIN/..')
