lib_sources += files('line_block.cpp', 'line_connection.cpp', 'output_template.cpp', 'regex_template.cpp')
