lib_sources += files('text_driver.cpp')
