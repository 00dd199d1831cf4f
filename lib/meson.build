lib_sources = []
lib_args = ['-DSCRIPTELLA_VERSION="@0@"'.format(meson.project_version())]

foreach part : ['value', 'expr', 'io', 'flatten', 'driver', 'job', 'engine', 'drivers', 'commands']
  subdir(part)
endforeach
