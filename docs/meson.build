gi_docgen = find_program('gi-docgen', required: get_option('reference'))
if gi_docgen.found() and gstcl_gir.length() > 0
  custom_target('reference',
    input: ['reference.toml', gstcl_gir[0]],
    output: 'reference',
    command: [gi_docgen, 'generate', '--quiet', '--no-namespace-dir', '--config', '@INPUT0@',
      '--output-dir', '@OUTPUT@', '@INPUT1@'],
    build_by_default: true)
endif
