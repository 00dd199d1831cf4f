lib_sources += files(
  'csv_source.cpp',
  'endpoint.cpp',
  'formula.cpp',
  'formula_operators.cpp',
  'json_layout.cpp',
  'lookup_map.cpp',
  'plan.cpp',
  'source_fields.cpp',
  'target.cpp',
  'transformation.cpp',
)
