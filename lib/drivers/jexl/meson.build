lib_sources += files('jexl_driver.cpp')
