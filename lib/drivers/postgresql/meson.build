lib_sources += files('postgresql_driver.cpp')
