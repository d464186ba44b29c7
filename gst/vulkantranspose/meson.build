gst_vulkan_dep = dependency('gstreamer-vulkan-1.0', version: gst_required,
  required: get_option('vulkan'))
vulkan_dep = dependency('vulkan', required: get_option('vulkan'))
glslang = find_program('glslangValidator', required: get_option('vulkan'))
if not (gst_vulkan_dep.found() and vulkan_dep.found() and glslang.found())
  subdir_done()
endif

# A storage image's format is part of the shader: GStreamer 1.22 opens its device without the
# feature that would let it be left out.
vulkan_shaders = []
foreach format : ['r8', 'rg8', 'rgba8']
  vulkan_shaders += custom_target(
    input: 'transpose.comp',
    output: 'transpose-@0@.h'.format(format),
    command: [glslang, '--quiet', '-V', '-DFORMAT=' + format, '--vn', 'transpose_' + format,
      '-o', '@OUTPUT@', '@INPUT@'])
endforeach

plugins += shared_module('gstvulkantranspose',
  'imagepool.c', 'transposer.c', 'vulkantranspose.c',
  '../geometry/orientation.c', '../geometry/transposesettings.c', vulkan_shaders,
  include_directories: root_include,
  dependencies: [gst_base_dep, gst_video_dep, gst_vulkan_dep, vulkan_dep],
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: plugins_dir)
