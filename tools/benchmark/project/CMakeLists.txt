# The same targets as the BUILD files. The benchmark sets the compiler and its flags.
cmake_minimum_required(VERSION 3.20)
project(workloads CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
include_directories(${PROJECT_SOURCE_DIR})

add_library(support STATIC support/measure.cpp support/random.cpp)

# Only the targets that link this one are compiled as SYCL.
separate_arguments(sycl_flags UNIX_COMMAND "${SYCL_FLAGS}")
add_library(shared INTERFACE)
target_compile_options(shared INTERFACE ${sycl_flags})
target_link_options(shared INTERFACE ${sycl_flags})
target_link_libraries(shared INTERFACE support)

add_library(algorithms STATIC algorithms/histogram.cpp algorithms/reduce.cpp algorithms/scan.cpp)
add_library(imaging STATIC imaging/blur.cpp imaging/fourier.cpp imaging/fractal.cpp imaging/median.cpp
  imaging/reference_filters.cpp imaging/reference_fourier.cpp imaging/transpose.cpp)
add_library(linalg STATIC linalg/axpy.cpp linalg/csr.cpp linalg/gemm.cpp linalg/spmv.cpp)
add_library(physics STATIC physics/fields.cpp physics/nbody.cpp)
foreach(library algorithms imaging linalg physics)
  target_link_libraries(${library} PUBLIC shared)
endforeach()

add_executable(app app/main.cpp)
target_link_libraries(app PRIVATE algorithms imaging linalg physics)
