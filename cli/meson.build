# The scriptella program: a client of the public headers.
cli_sources = files(
  'command_line.cpp',
  'console.cpp',
  'main.cpp',
  'options.cpp',
  'signals.cpp',
  'starter_job.cpp',
)
