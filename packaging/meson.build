libscriptella = library('scriptella', lib_sources,
  cpp_args: lib_args,
  include_directories: [public_headers, private_headers],
  dependencies: lib_deps,
  gnu_symbol_visibility: 'inlineshidden',
  version: meson.project_version(),
  soversion: '0',
  install: true)

# The program and the unit tests link the objects directly: the one starts faster, the others see private names.
scriptella_objects_dep = declare_dependency(
  link_with: static_library('scriptella_objects', objects: libscriptella.extract_all_objects(recursive: true)),
  include_directories: public_headers,
  dependencies: lib_deps)
