lib_sources += files('job_file.cpp')
