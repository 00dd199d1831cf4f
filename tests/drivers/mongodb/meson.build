test_sources += files('host_test.cpp')
