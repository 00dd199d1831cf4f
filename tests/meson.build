catch2_dep = dependency('catch2', required: get_option('tests'), include_type: 'system')
if not catch2_dep.found()
  subdir_done()
endif

test_sources = files('support/main.cpp', 'support/sandbox.cpp')
foreach part : ['value', 'value/json', 'expr', 'io', 'flatten', 'job', 'engine', 'commands', 'capi',
                'drivers/json', 'drivers/text', 'drivers/csv', 'drivers/sql', 'drivers/sqlite']
  subdir(part)
endforeach
if libpq_dep.found()
  subdir('drivers/postgresql')
endif
if mongoc_dep.found()
  subdir('drivers/mongodb')
endif

# Unoptimised: the time goes into the library, and the tests compile several times faster.
unit_tests = executable('unit_tests', test_sources,
  cpp_args: catch2_dep.version().version_compare('>=3') ? ['-DSCRIPTELLA_CATCH2_V3'] : [],
  include_directories: [private_headers, include_directories('.')],
  dependencies: [scriptella_objects_dep, catch2_dep],
  override_options: ['optimization=0'])
test('unit', unit_tests, timeout: 900)
