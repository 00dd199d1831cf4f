lib_sources += files('built_in.cpp')

foreach driver : ['json', 'text', 'csv', 'sql', 'sqlite', 'jexl', 'subjob']
  subdir(driver)
endforeach
if libpq_dep.found()
  lib_args += '-DSCRIPTELLA_WITH_POSTGRESQL'
  subdir('postgresql')
endif
if mongoc_dep.found()
  lib_args += '-DSCRIPTELLA_WITH_MONGODB'
  subdir('mongodb')
endif
