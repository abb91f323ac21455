# One Catch2 program per folder, run through CTest.

set(MEZZO_SHARED_DIR "${PROJECT_SOURCE_DIR}/../shared" CACHE PATH
  "Outside test input; tests that need it are skipped when it is absent")

find_package(Catch2 2 REQUIRED)

mezzo_add_library(mezzo_test_support "${CMAKE_CURRENT_SOURCE_DIR}/support" PUBLIC mezzo_ir Catch2::Catch2)
target_compile_definitions(mezzo_test_support PUBLIC CATCH_CONFIG_FAST_COMPILE CATCH_CONFIG_DISABLE_MATCHERS)

set_source_files_properties(support/catch_main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_custom_target(tests)

# mezzo_add_test(NAME LIBRARIES...): the sources of the calling folder become the program test_NAME.
function(mezzo_add_test name)
  file(GLOB sources CONFIGURE_DEPENDS "*.cpp")
  add_executable(test_${name} EXCLUDE_FROM_ALL ${sources})
  mezzo_compile_by_folder(test_${name})
  target_compile_options(test_${name} PRIVATE -O0)
  target_link_libraries(test_${name} PRIVATE mezzo_test_support ${ARGN})
  add_dependencies(tests test_${name})
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
    "MEZZO_SOURCE_DIR=${PROJECT_SOURCE_DIR};MEZZO_BUILD_DIR=${PROJECT_BINARY_DIR};MEZZO_SHARED_DIR=${MEZZO_SHARED_DIR}")
endfunction()

target_compile_options(mezzo_test_support PRIVATE -O0)
set_target_properties(mezzo_test_support PROPERTIES EXCLUDE_FROM_ALL ON)

file(GLOB_RECURSE suites CONFIGURE_DEPENDS "*/CMakeLists.txt")
list(FILTER suites EXCLUDE REGEX "/data/")
list(REMOVE_ITEM suites "${CMAKE_CURRENT_LIST_FILE}")
foreach(suite IN LISTS suites)
  get_filename_component(folder "${suite}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()
