project('scriptella', 'cpp', 'c',
  version: '0.1.0',
  license: 'Apache-2.0',
  meson_version: '>=1.0.0',
  default_options: ['cpp_std=c++20', 'c_std=c99', 'buildtype=release', 'optimization=2', 'warning_level=2',
                    'default_library=both', 'libdir=lib'])

cpp = meson.get_compiler('cpp')
# Designated initialisers leave out the members that keep their defaults.
add_project_arguments(cpp.get_supported_arguments('-Wno-missing-field-initializers', '-fno-semantic-interposition'),
  language: 'cpp')

public_headers = include_directories('include')
private_headers = include_directories('lib')

subdir('dependencies')
subdir('lib')
subdir('capi')
subdir('packaging')
subdir('bindings/python')
subdir('cli')
scriptella_exe = executable('scriptella', cli_sources, dependencies: scriptella_objects_dep, install: true)
if get_option('tests').disable_auto_if(meson.is_subproject()).allowed()
  subdir('tests')
endif
if get_option('fuzz')
  subdir('tests/fuzz')
endif
