lib_sources += files('choice_pattern.cpp', 'conversion.cpp', 'formats.cpp', 'locale.cpp', 'number_pattern.cpp')
