gstcl_sources = run_command('sh', '-c', 'ls *.c', check: true).stdout().split() + files(
  'interop/dmabuf.c', 'interop/dmaheap.c', 'interop/drmcaps.c', 'interop/host.c',
  'interop/import.c', 'interop/interop.c', '../geometry/orientation.c')
gstcl_deps = [gst_dep, gst_base_dep, gst_video_dep, opencl_dep]
private_deps = [gio_dep, m_dep, dependency('dl'), dependency('gstreamer-allocators-1.0')]
private_args = ['-D_GNU_SOURCE', '-DGST_USE_UNSTABLE_API']

gst_va_dep = dependency('gstreamer-va-1.0', version: gst_required, required: get_option('va'))
if gst_va_dep.found()
  gstcl_sources += files('interop/va.c')
  private_deps += gst_va_dep
  private_args += '-DHAVE_VA'
endif

# Its headers include NVIDIA's, but nothing of NVIDIA's is linked.
gst_cuda_dep = dependency('gstreamer-cuda-1.0', version: '>= 1.24', required: get_option('cuda'))
cuda_args = get_option('nvidia_headers') == '' ? [] : ['-isystem', get_option('nvidia_headers')]
if gst_cuda_dep.found() and cc.has_header('cudaGL.h', args: cuda_args, required: get_option('cuda'))
  gstcl_sources += files('interop/cuda.c')
  private_deps += gst_cuda_dep
  private_args += cuda_args + ['-DHAVE_CUDA']
endif

gstcl = library('gstcl-1.0', gstcl_sources, kernel_resources,
  include_directories: root_include,
  dependencies: gstcl_deps + private_deps,
  c_args: private_args,
  soversion: 0,
  install: true)
gstcl_dep = declare_dependency(link_with: gstcl, include_directories: root_include,
  dependencies: gstcl_deps)
