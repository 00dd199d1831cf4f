lib_sources += files('analysis.cpp', 'lexer.cpp', 'options.cpp', 'paste.cpp', 'splitter.cpp', 'sql_connection.cpp',
                     'statement.cpp')
