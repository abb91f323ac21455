find_package(glslang CONFIG REQUIRED)

# What code that includes glslang's headers needs: its class layouts, and no use of its absent type information.
add_library(mezzo_glslang INTERFACE)
target_link_libraries(mezzo_glslang INTERFACE glslang::glslang glslang::glslang-default-resource-limits)
target_compile_definitions(mezzo_glslang INTERFACE ENABLE_HLSL)
target_compile_options(mezzo_glslang INTERFACE -fno-rtti)

mezzo_add_library(mezzo_frontend "${CMAKE_CURRENT_SOURCE_DIR}" PUBLIC mezzo_ir PRIVATE mezzo_glslang)
