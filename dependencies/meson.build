# The libraries that libscriptella is built on.
libpq_dep = dependency('libpq', required: get_option('postgresql'), include_type: 'system')
mongoc_dep = dependency('libmongoc-1.0', required: get_option('mongodb'), include_type: 'system')

lib_deps = [
  dependency('threads'),
  dependency('expat'),
  dependency('simdjson', include_type: 'system'),
  dependency('sqlite3'),
  dependency('fmt'),
  dependency('libpcre2-8'),
  dependency('libutf8proc'),
  dependency('iconv'),
  dependency('zlib'),
  dependency('libzstd'),
  cpp.find_library('cctz', has_headers: 'cctz/time_zone.h'),
  libpq_dep,
  mongoc_dep,
]
cpp.has_header('boost/multiprecision/cpp_int.hpp', required: true)
