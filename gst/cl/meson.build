# Each folder uses only those after it.
modules = {
  'base': [
    'aggregator', 'aggregatorpad', 'caps', 'children', 'element', 'elementstate',
    'elementstate-context', 'filter', 'history', 'latelinks', 'metas', 'mixer', 'mixerpad',
    'negotiate', 'packing', 'padbuffers', 'padframes', 'padstate', 'render', 'scene',
    'subtitles',
  ],
  'interop': [
    'host', 'import', 'interop', 'ptx', 'recentimports',
  ],
  'kernel': [
    'boxed', 'buildlog', 'copy', 'kernel', 'launch', 'program', 'recipe',
  ],
  'memory': [
    'devicearray', 'frame', 'memory', 'pinned', 'pool', 'storage',
  ],
  'format': [
    'buffergeometry', 'coordinatemap', 'drmcaps', 'fixate', 'layout',
  ],
  'runtime': [
    'cache', 'context', 'device', 'error', 'queue', 'quirks',
  ],
}
gstcl_sources = files('../geometry/orientation.c')
foreach folder, names : modules
  foreach name : names
    gstcl_sources += files(folder / name + '.c')
  endforeach
endforeach
gstcl_deps = [gst_dep, gst_base_dep, gst_video_dep, opencl_dep]
private_deps = [gio_dep, m_dep]
private_args = ['-D_GNU_SOURCE', '-DGST_USE_UNSTABLE_API']

# VA, DMA-BUF and CUDA are shared by means that Windows lacks.
posix_features = {}
foreach name : ['va', 'dmabuf', 'cuda']
  posix_features += {
    name: get_option(name).require(not is_windows, error_message: 'it is not for Windows'),
  }
endforeach
if not is_windows
  gstcl_sources += files('interop/descriptor.c')
  private_deps += dependency('dl')
endif

gst_allocators_dep = dependency('gstreamer-allocators-1.0', required: posix_features['dmabuf'])
has_dma_buf = gst_allocators_dep.found() and cc.has_header('linux/dma-heap.h',
  required: posix_features['dmabuf'])
if has_dma_buf
  gstcl_sources += files('interop/dmabuf.c', 'interop/dmaheap.c')
  private_deps += gst_allocators_dep
  private_args += '-DHAVE_DMA_BUF'
endif

gst_va_dep = dependency('gstreamer-va-1.0', version: gst_required, required: posix_features['va'])
if gst_va_dep.found()
  gstcl_sources += files('interop/va.c')
  private_deps += [gst_va_dep, dependency('libva')]
  private_args += '-DHAVE_VA'
endif

gst_d3d11_dep = dependency('gstreamer-d3d11-1.0', version: gst_required,
  required: get_option('d3d11').require(is_windows, error_message: 'it is for Windows'))
if gst_d3d11_dep.found()
  gstcl_sources += files('interop/d3d11.c', 'interop/d3d11copy.c')
  private_deps += gst_d3d11_dep
  private_args += ['-DHAVE_D3D11', '-DCOBJMACROS']
endif

gst_analytics_dep = dependency('gstreamer-analytics-1.0', version: '>= 1.24',
  required: get_option('analytics'))
if gst_analytics_dep.found()
  gstcl_sources += files('base/detections.c')
  private_deps += gst_analytics_dep
  private_args += '-DHAVE_ANALYTICS'
endif

# Its headers include NVIDIA's, but nothing of NVIDIA's is linked.
gst_cuda_dep = dependency('gstreamer-cuda-1.0', version: '>= 1.24', required: posix_features['cuda'])
cuda_args = get_option('nvidia_headers') == '' ? [] : ['-isystem', get_option('nvidia_headers')]
if gst_cuda_dep.found() and cc.has_header('cudaGL.h', args: cuda_args, required: get_option('cuda'))
  gstcl_sources += files('interop/cuda.c', 'interop/cudastream.c')
  private_deps += gst_cuda_dep
  private_args += cuda_args + ['-DHAVE_CUDA']
endif

# The functions that cl.h documents are public. The rest is for this project's own plugin, and its
# symbol version ties the two to one release.
public = ['gst_cl_error_quark', 'gst_cl_context_get_type', 'gst_cl_filter_get_type',
  'gst_cl_frame_get_type', 'gst_cl_launch_get_type']
foreach line : fs.read('cl.h').split('\n')
  if line.startswith(' * gst_cl_') and line.contains(':') and not line.contains('()')
    public += line.split(':')[0].substring(3)
  endif
endforeach
symbols = configure_file(input: 'symbols.map.in', output: 'symbols.map',
  configuration: {'PUBLIC': '; '.join(public), 'VERSION': meson.project_version()})

gstcl = shared_library('gstcl-1.0', gstcl_sources, kernel_resources,
  include_directories: root_include,
  dependencies: gstcl_deps + private_deps,
  c_args: private_args,
  link_args: '-Wl,--version-script=' + meson.current_build_dir() / 'symbols.map',
  link_depends: symbols,
  soversion: 0,
  install: true)
gstcl_dep = declare_dependency(link_with: gstcl, include_directories: root_include,
  dependencies: gstcl_deps)

install_headers('cl.h', subdir: 'gstreamer-1.0/gst/cl')
import('pkgconfig').generate(gstcl,
  name: 'gstreamer-cl-1.0',
  description: 'OpenCL video filters for GStreamer',
  subdirs: 'gstreamer-1.0',
  libraries: opencl_library,
  requires: [gst_dep, gst_base_dep, gst_video_dep])
meson.override_dependency('gstreamer-cl-1.0', gstcl_dep)

gstcl_gir = []
if find_program('g-ir-scanner', required: get_option('introspection')).found()
  gstcl_gir = gnome.generate_gir(gstcl,
    sources: 'cl.h',
    namespace: 'GstCL',
    nsversion: '1.0',
    identifier_prefix: 'GstCL',
    symbol_prefix: 'gst_cl',
    header: 'gst/cl/cl.h',
    export_packages: 'gstreamer-cl-1.0',
    includes: ['Gst-1.0', 'GstBase-1.0', 'GstVideo-1.0'],
    dependencies: gstcl_deps,
    extra_args: [
      '--quiet', '--add-init-section=extern void gst_init (void *, void *); gst_init (0, 0);',
      # OpenCL's header would bring in the intrinsics, which the scanner cannot parse.
      '--cflags-begin', '-U__MMX__', '-U__SSE__', '-U__SSE2__', '--cflags-end',
    ],
    install: true)
endif
