# The library, and what lets other projects find it.
version_script = meson.project_source_root() / 'capi' / 'scriptella.map'

libscriptella = library('scriptella', lib_sources,
  cpp_args: lib_args,
  include_directories: [public_headers, private_headers],
  dependencies: lib_deps,
  gnu_symbol_visibility: 'inlineshidden',
  link_args: '-Wl,--version-script=' + version_script,
  link_depends: version_script,
  version: meson.project_version(),
  soversion: '0',
  install: true)

# The program and the unit tests link the objects directly: the one starts faster, the others see private names.
scriptella_objects = static_library('scriptella_objects', objects: libscriptella.extract_all_objects(recursive: true))
scriptella_objects_dep = declare_dependency(
  link_with: scriptella_objects,
  include_directories: public_headers,
  dependencies: lib_deps)

scriptella_dep = declare_dependency(link_with: libscriptella, include_directories: public_headers)
meson.override_dependency('scriptella', scriptella_dep)

install_subdir('../include/scriptella', install_dir: get_option('includedir'))
install_data('../schema/etl.xsd', install_dir: get_option('datadir') / 'scriptella')

import('pkgconfig').generate(libscriptella,
  description: 'An embeddable ETL engine',
  libraries_private: '-lstdc++')

cmake_dir = get_option('libdir') / 'cmake' / 'scriptella'
cmake_values = {
  'VERSION': meson.project_version(),
  'INCLUDEDIR': get_option('prefix') / get_option('includedir'),
  'CMAKEDIR': get_option('prefix') / cmake_dir,
  'KIND': get_option('default_library') == 'static' ? 'STATIC' : 'SHARED',
}
foreach name : ['scriptellaConfig.cmake', 'scriptellaConfigVersion.cmake']
  configure_file(input: name + '.in', output: name, configuration: cmake_values, install_dir: cmake_dir)
endforeach
