lib_sources += files(
  'extended.cpp',
  'extended_writer.cpp',
  'position.cpp',
  'reader.cpp',
  'tokens.cpp',
  'writer.cpp',
)
