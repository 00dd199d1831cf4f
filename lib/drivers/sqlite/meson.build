lib_sources += files('catalog.cpp', 'cursor.cpp', 'database.cpp', 'dry_run.cpp', 'error.cpp', 'literal_insert.cpp',
                     'merger.cpp', 'page_cache.cpp', 'parameters.cpp', 'plan.cpp', 'run_merger.cpp', 'session.cpp',
                     'settings.cpp', 'shared_file.cpp', 'sqlite_driver.cpp', 'transaction.cpp')
