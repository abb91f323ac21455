find_package(glslang CONFIG REQUIRED)
mezzo_add_library(mezzo_frontend "${CMAKE_CURRENT_SOURCE_DIR}"
  PUBLIC mezzo_ir glslang::glslang glslang::glslang-default-resource-limits)
