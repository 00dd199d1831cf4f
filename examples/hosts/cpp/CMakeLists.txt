cmake_minimum_required(VERSION 3.16)
project(host CXX)

find_package(scriptella 0.1 REQUIRED)

add_executable(host host.cpp)
target_compile_features(host PRIVATE cxx_std_20)
target_link_libraries(host PRIVATE scriptella::scriptella)
