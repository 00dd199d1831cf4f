catch2_dep = dependency('catch2', required: get_option('tests'), include_type: 'system')
if not catch2_dep.found()
  subdir_done()
endif

test_sources = []
foreach part : ['value/json', 'expr', 'io', 'flatten', 'job', 'engine', 'commands', 'capi',
                'drivers/json']
  subdir(part)
endforeach
if mongoc_dep.found()
  subdir('drivers/mongodb')
endif

# Unoptimised: the time goes into the library, and the tests compile several times faster.
test_options = {
  'cpp_args': catch2_dep.version().version_compare('>=3') ? ['-DSCRIPTELLA_CATCH2_V3'] : [],
  'include_directories': [private_headers, include_directories('.')],
  'dependencies': [scriptella_objects_dep, catch2_dep],
  'override_options': ['optimization=0'],
}
test_support = static_library('test_support', 'support/main.cpp', 'support/sandbox.cpp', kwargs: test_options)

unit_tests = executable('unit_tests', test_sources, link_whole: test_support, kwargs: test_options)
test('unit', unit_tests, timeout: 900)

# It stands in for malloc, as the sanitizers do.
if get_option('b_sanitize') == 'none'
  executable('fault_tests', 'faults/faults_test.cpp', 'faults/injector.cpp', 'faults/scenario.cpp',
    link_whole: test_support, export_dynamic: true, kwargs: test_options)
endif
