test_sources += files('json_test.cpp')
