test_sources += files('expression_test.cpp', 'regex_test.cpp')
