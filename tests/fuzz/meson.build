# One program holds every target. scripts/fuzz gives the options that it needs.
input_read = '_ZN10scriptella5Input4readERNS_6BufferEmRNS_6WaiterE'

executable('fuzz',
  'csv_target.cpp', 'expression_targets.cpp', 'json_targets.cpp', 'main.cpp', 'mongodb_target.cpp',
  'pattern_targets.cpp', 'sql_target.cpp', '../support/sandbox.cpp',
  cpp_args: '-DINPUT_READ_SYMBOL="@0@"'.format(input_read),
  link_args: ['-fsanitize=fuzzer', '-Wl,--wrap=' + input_read],
  include_directories: [private_headers, include_directories('..')],
  dependencies: scriptella_objects_dep,
  override_options: ['unity=on', 'unity_size=8'])
