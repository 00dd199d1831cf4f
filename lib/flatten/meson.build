lib_sources += files('columns.cpp', 'flattener.cpp')
