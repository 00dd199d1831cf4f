project('simdjson', 'cpp', version: '3.12.3', license: 'Apache-2.0',
  default_options: ['cpp_std=c++20', 'warning_level=0', 'werror=false'])

simdjson_dep = declare_dependency(
  link_with: static_library('simdjson', 'singleheader/simdjson.cpp'),
  include_directories: 'singleheader')
