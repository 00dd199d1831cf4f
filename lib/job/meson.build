lib_sources += files(
  'attributes.cpp',
  'driver_choice.cpp',
  'element_loader.cpp',
  'grammar.cpp',
  'loader.cpp',
  'properties.cpp',
  'property_text.cpp',
  'repeatable.cpp',
  'secrets.cpp',
  'xml.cpp',
)
