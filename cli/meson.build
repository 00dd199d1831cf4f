# The scriptella program: a client of the public headers.
cli_sources = files(
  'command_line.cpp',
  'console.cpp',
  'main.cpp',
  'options.cpp',
  'signals.cpp',
  'starter_job.cpp',
)

# Where the system allows it, the program loads the servers' client libraries only when a job needs them.
# A sanitizer cannot run an indirect function's resolver, and a static library needs no loading.
nm = find_program('nm', required: false)
loads_late = (nm.found() and cpp.has_function_attribute('ifunc') and (libpq_dep.found() or mongoc_dep.found())
              and get_option('b_sanitize') == 'none' and not get_option('b_lto') and not get_option('prefer_static'))
foreach client : [libpq_dep, mongoc_dep]
  loads_late = loads_late and (not client.found() or client.type_name() == 'pkgconfig')
endforeach
if loads_late
  cli_sources += files('client_libraries.cpp')
  cli_sources += custom_target(output: 'client_functions.inc', input: scriptella_objects, capture: true,
    command: [find_program('list_client_functions.py'), nm, '@INPUT@'])
endif

install_man('scriptella.1')
install_data('completion/scriptella.bash', rename: 'scriptella',
  install_dir: get_option('datadir') / 'bash-completion' / 'completions')
install_data('completion/scriptella.zsh', rename: '_scriptella',
  install_dir: get_option('datadir') / 'zsh' / 'site-functions')
