# Language level, warnings, and how a source folder becomes a library.

# Clang serves for fuzzing, with GCC 16's standard library.
set(least_version_GNU 16)
set(least_version_Clang 22)
if(NOT CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL "${least_version_${CMAKE_CXX_COMPILER_ID}}")
  message(FATAL_ERROR "${CMAKE_CXX_COMPILER} is version ${CMAKE_CXX_COMPILER_VERSION}. "
    "mezzo needs GCC ${least_version_GNU} or later: name it in CXX, and configure in a new build folder.")
endif()

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# There are no modules, and a scanned source cannot join a unity build.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Folded constants must not depend on whether the host fuses multiply-add.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off)

# A release build compiles each folder as one unit, which takes a third of the time. So names must be distinct within a
# folder, in unnamed namespaces too.
string(COMPARE EQUAL "${CMAKE_BUILD_TYPE}" Release is_release)
option(MEZZO_UNITY "Compile each folder as one unit" ${is_release})

function(mezzo_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${MEZZO_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    get_filename_component(folder "${source}" DIRECTORY)
    get_filename_component(group "${folder}" NAME)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${group}")
  endforeach()
endfunction()

# mezzo_add_library(NAME FOLDER [target_link_libraries arguments]): every source under FOLDER but main.cpp.
function(mezzo_add_library name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(${name} STATIC ${sources})
  mezzo_compile_by_folder(${name})
  target_include_directories(${name} PUBLIC "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} ${ARGN})
endfunction()
