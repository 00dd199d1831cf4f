lib_sources += files('job_file.cpp')
lib_sources += files('flatten.cpp')
subdir('transformation')
