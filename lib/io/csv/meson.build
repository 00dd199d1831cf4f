lib_sources += files('dialect.cpp', 'parser.cpp', 'reader.cpp', 'writer.cpp')
