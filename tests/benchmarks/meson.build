executable('time-pipeline', 'time-pipeline.c', 'framesrc.c',
  dependencies: [gst_base_dep, gst_video_dep])
executable('device-limits', 'device-limits.c', dependencies: [gio_dep, opencl_dep])
executable('load', 'load.c', dependencies: gst_video_dep)
