lib_sources += files('mongodb_driver.cpp')
