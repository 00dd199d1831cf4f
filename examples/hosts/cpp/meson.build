project('host', 'cpp', default_options: ['cpp_std=c++20', 'buildtype=release'])

# The installed library or, failing that, a copy of Scriptella's sources in subprojects/scriptella.
executable('host', 'host.cpp', dependencies: dependency('scriptella', allow_fallback: true))
