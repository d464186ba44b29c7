kernel_files = run_command('sh', '-c', 'ls *.cl *.clh', check: true).stdout().split()

kernel_list = configure_file(input: 'kernels.gresource.xml.in', output: 'kernels.gresource.xml',
  configuration: {'FILES': '<file>' + '</file><file>'.join(kernel_files) + '</file>'})
kernel_resources = gnome.compile_resources('kernels', kernel_list,
  source_dir: '.', c_name: 'gst_cl_kernels')
