lib_sources = []
lib_args = ['-DSCRIPTELLA_VERSION="@0@"'.format(meson.project_version())]

foreach part : ['value', 'expr', 'io', 'flatten', 'driver', 'job', 'engine', 'drivers', 'commands']
  subdir(part)
endforeach

# Most of a file's compile time goes into its headers, which a folder's files share.
if get_option('join_sources')
  includes_of_folder = {}
  foreach source : lib_sources
    folder = import('fs').parent(source)
    line = '#include "@0@"'.format(('/' + folder).split('/lib/')[-1] / import('fs').name(source))
    includes_of_folder += {folder: includes_of_folder.get(folder, []) + [line]}
  endforeach
  lib_sources = []
  foreach folder, includes : includes_of_folder
    lib_sources += configure_file(input: 'joined.cpp.in', output: folder.underscorify() + '.cpp',
      configuration: {'INCLUDES': '\n'.join(includes)})
  endforeach
  lib_args += cpp.get_supported_arguments('-Wno-subobject-linkage')
endif
