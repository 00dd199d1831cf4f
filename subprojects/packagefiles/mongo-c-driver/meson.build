# The driver's own CMake build does the work: it generates headers from many checks of the system.
project('mongo-c-driver', 'c', version: '1.30.4', license: 'Apache-2.0')

cmake = find_program('cmake')
folder = meson.current_build_dir() / 'cmake'
options = ['-G', 'Ninja', '-DCMAKE_BUILD_TYPE=' + (get_option('optimization') == '0' ? 'Debug' : 'Release'),
           '-DCMAKE_POSITION_INDEPENDENT_CODE=ON', '-DCMAKE_ARCHIVE_OUTPUT_DIRECTORY=' + meson.current_build_dir(),
           '-DENABLE_SSL=OPENSSL', '-DENABLE_ZLIB=SYSTEM', '-DENABLE_ZSTD=ON', '-DUSE_BUNDLED_UTF8PROC=OFF']
foreach name : ['SHARED', 'TESTS', 'EXAMPLES', 'SASL', 'SNAPPY', 'CLIENT_SIDE_ENCRYPTION', 'SHM_COUNTERS',
                'EXTRA_ALIGNMENT']
  options += '-DENABLE_@0@=OFF'.format(name)
endforeach
run_command(cmake, '-S', meson.current_source_dir(), '-B', folder, options, check: true)

archives = custom_target(
  output: ['libmongoc-static-1.0.a', 'libbson-static-1.0.a'],
  command: [cmake, '--build', folder, '--target', 'mongoc_static', 'bson_static'])

flags = ['-DBSON_STATIC', '-DMONGOC_STATIC']
foreach part : ['libmongoc', 'libbson']
  foreach top : [meson.current_source_dir(), folder]
    flags += '-isystem' + top / 'src' / part / 'src'
  endforeach
endforeach
needs = [meson.get_compiler('c').find_library('resolv')]
foreach name : ['openssl', 'zlib', 'libzstd', 'libutf8proc', 'threads']
  needs += dependency(name)
endforeach
mongoc_dep = declare_dependency(link_with: [archives[0], archives[1]], compile_args: flags, dependencies: needs)
