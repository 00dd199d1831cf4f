# The Python package's extension, with the library inside. It uses the stable ABI, so any Python's headers will do.
if get_option('python_headers') != ''
  python_dep = declare_dependency(compile_args: ['-isystem', get_option('python_headers')])
else
  python_dep = dependency('python3', version: '>=3.11', method: 'pkg-config', required: false, include_type: 'system')
endif

if python_dep.found()
  shared_module('_native', 'native/host.cpp', 'native/module.cpp', 'native/values.cpp',
    name_prefix: '',
    name_suffix: 'abi3.so',
    dependencies: [scriptella_objects_dep, python_dep.partial_dependency(compile_args: true, includes: true)],
    gnu_symbol_visibility: 'inlineshidden',
    link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'native' / 'exports.map',
    link_depends: 'native/exports.map',
    build_by_default: false)
endif
