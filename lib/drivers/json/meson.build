lib_sources += files(
  'boundaries.cpp',
  'cutter.cpp',
  'envelope.cpp',
  'flat_query.cpp',
  'json_driver.cpp',
  'path.cpp',
  'record_block.cpp',
  'record_source.cpp',
  'record_template.cpp',
  'window.cpp',
)
