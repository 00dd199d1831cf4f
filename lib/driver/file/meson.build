lib_sources += files(
  'file_connection.cpp',
  'file_inputs.cpp',
  'rejects.cpp',
)
