project('expat', 'c', version: '2.9.0', license: 'MIT', default_options: ['c_std=gnu11', 'warning_level=0', 'werror=false'])

configure_file(output: 'expat_config.h', configuration: {
  'BYTEORDER': host_machine.endian() == 'little' ? 1234 : 4321,
  'HAVE_GETENTROPY': 1,
  'XML_CONTEXT_BYTES': 1024,
  'XML_DTD': 1,
  'XML_GE': 1,
  'XML_NS': 1,
})
sources = []
foreach name : ['random_getentropy', 'xcs', 'xmlparse', 'xmlrole', 'xmltok']
  sources += 'expat/lib' / name + '.c'
endforeach
expat_dep = declare_dependency(link_with: static_library('expat', sources), include_directories: 'expat/lib')
