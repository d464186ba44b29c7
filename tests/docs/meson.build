foreach script : ['pipelines', 'recipes', 'effects', 'ffmpeg_table', 'elements']
  test('docs-' + script, find_program(script + '.py'),
    env: check_env, depends: plugins, suite: 'docs', timeout: 900)
endforeach
