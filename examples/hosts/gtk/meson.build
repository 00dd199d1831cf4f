project('window', 'c', default_options: ['c_std=c11', 'warning_level=2'])

executable('window', 'window.c', dependencies: [dependency('gtk+-3.0'), dependency('scriptella')])
