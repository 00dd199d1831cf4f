lib_sources += files(
  'position.cpp',
  'reader.cpp',
  'tokens.cpp',
  'writer.cpp',
)
