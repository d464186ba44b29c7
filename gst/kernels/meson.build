kernel_files = [
  'alpha.clh', 'balance.clh', 'blend.cl', 'blocks.clh', 'chromakey.clh', 'colorkey.cl',
  'colour.clh', 'convert.cl', 'convolution.cl', 'copy.cl', 'deinterlace.cl', 'edge.cl', 'fill.cl',
  'frame.clh', 'lut.clh', 'mask.cl', 'morphology.cl', 'motion.cl', 'narrow.cl', 'neighbourhood.cl',
  'nlmeans.cl', 'packing.cl', 'peak.cl', 'pixel.clh', 'private.clh', 'probe.cl', 'quick.clh',
  'reduce.cl', 'remap.cl', 'reshape.clh', 'rowwise.cl', 'sample.clh', 'scale.clh',
  'separable.cl', 'stages.clh', 'taps.clh', 'tonecurve.cl', 'tones.clh', 'transform.cl',
  'transition.cl', 'transpose.cl', 'warp.cl', 'widergb.clh',
]

kernel_list = configure_file(input: 'kernels.gresource.xml.in', output: 'kernels.gresource.xml',
  configuration: {'FILES': '<file>' + '</file><file>'.join(kernel_files) + '</file>'})
kernel_resources = gnome.compile_resources('kernels', kernel_list,
  source_dir: '.', c_name: 'gst_cl_kernels')
