lib_sources += files('csv_columns.cpp', 'csv_driver.cpp', 'csv_query.cpp', 'csv_script.cpp', 'template_fields.cpp')
