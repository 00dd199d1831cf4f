test_sources += files('threads_test.cpp')

# tests/embedding runs them, each in an empty folder.
foreach name : ['header_test', 'misuse_test']
  executable(name, name + '.c', dependencies: scriptella_dep, override_options: ['warning_level=3'])
endforeach
