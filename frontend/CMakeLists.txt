# What code that includes glslang's headers needs: its class layouts, and no use of its absent type information.
add_library(mezzo_glslang INTERFACE)
target_link_libraries(mezzo_glslang INTERFACE glslang::glslang)
target_compile_definitions(mezzo_glslang INTERFACE ENABLE_HLSL)
target_compile_options(mezzo_glslang INTERFACE -fno-rtti)

mezzo_add_library(mezzo_frontend "${CMAKE_CURRENT_SOURCE_DIR}" PUBLIC mezzo_ir PRIVATE mezzo_glslang)

# The linker routes some of glslang's own calls through ast/parse_hooks.cpp, which names them.
get_target_property(glslang_kind glslang::glslang TYPE)
if(glslang_kind STREQUAL "SHARED_LIBRARY")
  set_property(SOURCE ast/parse_hooks.cpp PROPERTY COMPILE_DEFINITIONS MEZZO_SHARED_GLSLANG)
  target_link_libraries(mezzo_frontend PRIVATE ${CMAKE_DL_LIBS})
else()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ast/parse_hooks.cpp)
  file(READ ast/parse_hooks.cpp hooks)
  string(REGEX MATCHALL "_ZNK?7glslang[A-Za-z0-9_]+" hooked_symbols "${hooks}")
  foreach(symbol IN LISTS hooked_symbols)
    target_link_options(mezzo_frontend INTERFACE "LINKER:--wrap=${symbol},--undefined=__wrap_${symbol}")
  endforeach()
  target_link_options(mezzo_frontend INTERFACE "LINKER:--wrap=snprintf,--undefined=__wrap_snprintf")
endif()

# glslang's built-in declarations are parsed once, here, and stored in the program as a table.
add_executable(mezzo_generate_builtins builtins/generate/main.cpp builtins/declarations.cpp builtins/resources.cpp)
target_include_directories(mezzo_generate_builtins PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(mezzo_generate_builtins PRIVATE mezzo_glslang)
add_custom_command(OUTPUT builtin_table.cpp COMMAND mezzo_generate_builtins builtin_table.cpp
  DEPENDS mezzo_generate_builtins COMMENT "Generating the table of GLSL built-ins")
add_library(mezzo_builtin_table STATIC builtin_table.cpp)
target_include_directories(mezzo_builtin_table PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(mezzo_frontend PRIVATE mezzo_builtin_table)

# Inlined beside its callers, the replaced operator delete would look mismatched to the compiler.
set_source_files_properties(parse/budget.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
