lib_sources += files(
  'byte_source.cpp',
  'compression.cpp',
  'converter.cpp',
  'decoding.cpp',
  'descriptor.cpp',
  'destination.cpp',
  'encoding.cpp',
  'files.cpp',
  'input.cpp',
  'output.cpp',
  'path.cpp',
  'record_window.cpp',
  'sink.cpp',
  'text_file.cpp',
)
subdir('csv')
