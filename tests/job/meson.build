test_sources += files('loader_test.cpp')
configure_file(output: 'schema_path.hpp',
  configuration: {'SCRIPTELLA_SCHEMA': '"@0@"'.format(meson.project_source_root() / 'schema/etl.xsd')})
