# The driver rig. README.md describes the variables that tests use.

rig_glib_dep = dependency('glib-2.0')
rig_libva_dep = dependency('libva', required: get_option('va'))
rig_libva_drm_dep = dependency('libva-drm', required: get_option('va'))
rig_libdrm_dep = dependency('libdrm', required: get_option('va'))
rig_has_va = rig_libva_dep.found() and rig_libva_drm_dep.found() and rig_libdrm_dep.found()

rig_headers = []
foreach library : [opencl_dep] + (rig_has_va ? [rig_libva_dep, rig_libdrm_dep] : [])
  rig_headers += library.partial_dependency(compile_args: true, includes: true)
endforeach

# These are loaded into programs that have no sanitizer: FFmpeg, and GStreamer's plugin scanner.
rig_options = ['b_sanitize=none']

# Shared, so that the test, the layer and the driver see one copy of its state.
rig_library = shared_library('rig',
  'dma-buf.c', 'faults.c', 'h264.c', 'jobs.c', 'picture.c', 'state.c', 'surface.c',
  dependencies: rig_glib_dep, override_options: rig_options)
rig_dep = declare_dependency(link_with: rig_library, include_directories: '.',
  dependencies: rig_glib_dep)

rig_layer = shared_module('rig-layer',
  'layer/calls.c', 'layer/disguises.c', 'layer/dma-buf.c', 'layer/extensions.c', 'layer/imports.c',
  'layer/layer.c', 'layer/mali.c', 'layer/overlaps.c', 'layer/references.c', 'layer/serial.c',
  'layer/uses.c', 'layer/waits.c', 'layer/wrong-pixels.c',
  rig_has_va ? ['layer/va-sharing.c'] : [],
  c_args: rig_has_va ? ['-DHAVE_VA'] : [],
  dependencies: [rig_dep, rig_headers],
  gnu_symbol_visibility: 'hidden', override_options: rig_options)

rig_depends = [rig_layer]
rig_layer_env = {'OPENCL_LAYERS': rig_layer.full_path()}

if has_dma_buf
  rig_boards_deps = [rig_dep, gst_video_dep, gst_allocators_dep]
  rig_boards_dep = declare_dependency(dependencies: rig_boards_deps,
    link_with: static_library('rig-boards', 'rig-boards.c', dependencies: rig_boards_deps))
endif

if rig_has_va
  rig_driver = shared_module('rig_drv_video',
    'va/buffers.c', 'va/configs.c', 'va/contexts.c', 'va/driver.c', 'va/images.c', 'va/surfaces.c',
    name_prefix: '', dependencies: [rig_dep, rig_headers],
    gnu_symbol_visibility: 'hidden', override_options: rig_options)
  rig_shim = shared_module('rig-shim', 'va/shim.c',
    dependencies: [rig_dep, rig_headers, dependency('gobject-2.0'), dependency('dl')],
    override_options: rig_options)
  configure_file(output: 'renderD128', configuration: {})

  rig_frames_deps = [rig_dep, gst_video_dep, gst_app_dep]
  rig_va_dep = declare_dependency(dependencies: rig_frames_deps,
    link_with: static_library('rig-frames', 'rig-frames.c', dependencies: rig_frames_deps))

  rig_va_depends = rig_depends + [rig_driver, rig_shim]
  rig_va_env = rig_layer_env + {
    'LD_PRELOAD': rig_shim.full_path(),
    'LIBVA_DRIVER_NAME': 'rig',
    'LIBVA_DRIVERS_PATH': meson.current_build_dir(),
    'LIBVA_MESSAGING_LEVEL': '1',
    'GST_VAAPI_DRM_DEVICE': meson.current_build_dir() / 'renderD128',
    'GST_VAAPI_ALL_DRIVERS': '1',
    'GST_VA_ALL_DRIVERS': '1',
    # A registry made without the driver would remember that the VA plugins have no elements.
    'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
    # gstreamer-vaapi would open a desktop's display before the render node.
    'DISPLAY': '',
    'WAYLAND_DISPLAY': '',
  }
endif

subdir('selftest')
