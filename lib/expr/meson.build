lib_sources += files(
  'scope.cpp',
)
