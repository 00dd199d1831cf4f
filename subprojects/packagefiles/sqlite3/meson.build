project('sqlite3', 'c', version: '3.46.1', license: 'blessing',
  default_options: ['c_std=gnu11', 'warning_level=0', 'werror=false'])

# What distributions turn on, so that a job's SQL works the same with either library.
features = ['-DHAVE_FDATASYNC', '-DHAVE_USLEEP', '-DSQLITE_MAX_VARIABLE_NUMBER=250000', '-DSQLITE_SOUNDEX']
foreach name : ['COLUMN_METADATA', 'DBSTAT_VTAB', 'FTS4', 'FTS5', 'MATH_FUNCTIONS', 'RTREE']
  features += '-DSQLITE_ENABLE_' + name
endforeach
needs = [dependency('threads'), dependency('dl'), meson.get_compiler('c').find_library('m')]
sqlite3_dep = declare_dependency(
  link_with: static_library('sqlite3', 'sqlite3.c', c_args: features, dependencies: needs),
  include_directories: '.')
