project('yajl', 'c', version: '2.1.0', license: 'ISC', default_options: ['c_std=gnu11', 'warning_level=0', 'werror=false'])

subdir('yajl')
sources = []
foreach name : ['yajl', 'yajl_alloc', 'yajl_buf', 'yajl_encode', 'yajl_lex', 'yajl_parser']
  sources += 'src' / name + '.c'
endforeach
yajl_dep = declare_dependency(link_with: static_library('yajl', sources), include_directories: '.')
