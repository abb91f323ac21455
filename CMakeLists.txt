cmake_minimum_required(VERSION 4.4)
project(mezzo VERSION 0.1.0 DESCRIPTION "Offline GLSL compiler for SPIR-V and AMD RDNA2" LANGUAGES CXX)

option(MEZZO_TESTS "Add the test targets (built on request, as the target 'tests')" OFF)

include(cmake/Compiler.cmake)
# A conda environment's compiler does not see the system's headers, so the libraries must come from there too.
cmake_path(SET conda_prefix "$ENV{CONDA_PREFIX}")
cmake_path(IS_PREFIX conda_prefix "${CMAKE_CXX_COMPILER}" compiler_is_conda)
if(conda_prefix AND compiler_is_conda)
  list(APPEND CMAKE_PREFIX_PATH "${conda_prefix}")
endif()

include(cmake/Glslang.cmake)
include(cmake/Dependencies.cmake)

mezzo_add_library(mezzo_ir ir PUBLIC mezzo_fmt)
mezzo_add_library(mezzo_passes passes PUBLIC mezzo_ir)
add_subdirectory(backend/spirv)
mezzo_add_library(mezzo_rdna2 backend/rdna2 PUBLIC mezzo_passes)
add_subdirectory(frontend)
add_subdirectory(cli)
add_subdirectory(bench/speed)
include(cmake/Install.cmake)

if(MEZZO_TESTS)
  enable_testing()
  add_subdirectory(test)
  add_subdirectory(bench/executed)
endif()
