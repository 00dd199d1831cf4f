lib_sources += files(
  'copy.cpp',
  'database_url.cpp',
  'ends.cpp',
  'fields.cpp',
  'first_passes.cpp',
  'job_text.cpp',
  'record_targets.cpp',
  'sql_target.cpp',
  'survey.cpp',
  'value_class.cpp',
)
