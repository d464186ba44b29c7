kernel_files = [
  'blend.cl', 'colorkey.cl', 'colour.clh', 'convert.cl', 'convolution.cl', 'copy.cl',
  'deinterlace.cl', 'edge.cl', 'fill.cl', 'frame.clh', 'morphology.cl',
  'motion.cl', 'narrow.cl', 'neighbourhood.cl', 'nlmeans.cl', 'pixel.clh', 'private.clh',
  'quick.clh', 'reduce.cl', 'remap.cl', 'scale.clh', 'separable.cl', 'transition.cl',
  'transpose.cl', 'warp.cl', 'widergb.clh',
  'blocks.clh', 'taps.clh',
  'alpha.clh', 'mask.cl', 'sample.clh',
  'balance.clh', 'chromakey.clh', 'lut.clh', 'stages.clh', 'tones.clh',
  'packing.cl', 'transform.cl', 'peak.cl', 'tonecurve.cl',
]

kernel_list = configure_file(input: 'kernels.gresource.xml.in', output: 'kernels.gresource.xml',
  configuration: {'FILES': '<file>' + '</file><file>'.join(kernel_files) + '</file>'})
kernel_resources = gnome.compile_resources('kernels', kernel_list,
  source_dir: '.', c_name: 'gst_cl_kernels')
