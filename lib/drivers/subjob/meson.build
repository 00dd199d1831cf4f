lib_sources += files('subjob_driver.cpp')
