lib_sources += files(
  'call.cpp',
  'drivers.cpp',
  'errors.cpp',
  'executor.cpp',
  'report.cpp',
  'values.cpp',
)
