lib_sources += files('csv_driver.cpp')
