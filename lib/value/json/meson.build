lib_sources += files(
  'extended.cpp',
  'extended_writer.cpp',
  'parse.cpp',
  'position.cpp',
  'reader.cpp',
  'stops.cpp',
  'tokens.cpp',
  'writer.cpp',
)
