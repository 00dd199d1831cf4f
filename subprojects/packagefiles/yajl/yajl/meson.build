# The headers include each other as <yajl/...>.
foreach name : ['yajl_common.h', 'yajl_parse.h']
  configure_file(input: '../src/api' / name, output: name, copy: true)
endforeach
