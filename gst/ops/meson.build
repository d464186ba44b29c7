ops_sources = files(
  'blend.c', 'camerapath.c', 'colour.c', 'compose.c', 'convert.c', 'motion.c', 'neighbourhood.c',
  'params.c', 'resample.c', 'separable.c', 'tonecurve.c', 'transition.c', 'turn.c', 'userimages.c',
  'userkernel.c', 'usersource.c',
  'cube.c', 'texture.c', 'usereffect.c', 'userpasses.c', 'userplan.c', 'userresults.c',
  'usersizes.c', 'userwiring.c',
  'maps.c', 'painter.c',
  'alpha.c', 'mask.c',
  'files.c', 'hdrmeta.c', 'perspective.c', 'stages.c',
)
