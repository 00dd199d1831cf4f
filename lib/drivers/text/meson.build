lib_sources += files('text_driver.cpp', 'text_query.cpp')
