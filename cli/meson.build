# The scriptella program: a client of the public headers.
scriptella_exe = executable('scriptella',
  'command_line.cpp',
  'console.cpp',
  'main.cpp',
  'options.cpp',
  'signals.cpp',
  'starter_job.cpp',
  dependencies: scriptella_objects_dep,
  install: true)
