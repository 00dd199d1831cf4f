test_sources += files('blocks_test.cpp')
