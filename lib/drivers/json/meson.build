lib_sources += files('json_driver.cpp')
