ops_sources = files(
  'blend.c', 'camerapath.c', 'colour.c', 'compose.c', 'convert.c', 'motion.c', 'neighbourhood.c',
  'params.c', 'resample.c', 'separable.c', 'tonecurve.c', 'transition.c', 'turn.c', 'userimages.c',
  'userkernel.c', 'usersource.c',
  'maps.c', 'painter.c',
  'alpha.c', 'mask.c',
)
