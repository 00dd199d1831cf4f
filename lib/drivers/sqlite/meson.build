lib_sources += files('sqlite_driver.cpp')
