lib_sources += files(
  'arena.cpp',
  'ascii.cpp',
  'buffer.cpp',
  'container.cpp',
  'errors.cpp',
  'utf8.cpp',
  'value.cpp',
)
subdir('json')
