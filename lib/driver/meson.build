lib_sources += files(
  'config.cpp',
  'connection.cpp',
  'host_connection.cpp',
  'records.cpp',
  'registry.cpp',
  'source_text.cpp',
)
subdir('file')
subdir('format')
subdir('lines')
