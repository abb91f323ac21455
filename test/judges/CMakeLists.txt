# The outside judges of SPIR-V, as a library for the other suites.
find_package(SPIRV-Tools CONFIG REQUIRED)
find_package(Vulkan REQUIRED)

mezzo_add_library(mezzo_judges "${CMAKE_CURRENT_SOURCE_DIR}"
  PUBLIC mezzo_spirv mezzo_test_support
  PRIVATE glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits
    $<IF:$<TARGET_EXISTS:SPIRV-Tools-static>,SPIRV-Tools-static,SPIRV-Tools> Vulkan::Vulkan)
target_compile_options(mezzo_judges PRIVATE -O0)
set_target_properties(mezzo_judges PROPERTIES EXCLUDE_FROM_ALL ON)
