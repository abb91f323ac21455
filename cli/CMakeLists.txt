find_path(CLI11_INCLUDE_DIR CLI/CLI.hpp REQUIRED)
find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_library(PNG_ARCHIVE NAMES libpng.a png REQUIRED)
find_library(ZLIB_ARCHIVE NAMES libz.a z REQUIRED)
mezzo_add_library(mezzo_cli "${CMAKE_CURRENT_SOURCE_DIR}"
  PUBLIC mezzo_frontend mezzo_spirv mezzo_rdna2 Threads::Threads PRIVATE "${PNG_ARCHIVE}" "${ZLIB_ARCHIVE}")
target_include_directories(mezzo_cli SYSTEM PRIVATE "${CLI11_INCLUDE_DIR}" "${TOML_INCLUDE_DIR}" "${XXHASH_INCLUDE_DIR}")
set_source_files_properties(compile/request.cpp PROPERTIES COMPILE_DEFINITIONS MEZZO_VERSION="${PROJECT_VERSION}")

# The report's page, as a string literal.
set(page_files page.html page.css page.js)
list(TRANSFORM page_files PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/inspect/page/")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_files})
file(READ inspect/page/page.html page)
file(READ inspect/page/page.css PAGE_STYLE)
file(READ inspect/page/page.js PAGE_SCRIPT)
file(CONFIGURE OUTPUT generated/report_page.inc CONTENT "R\"page(${page})page\"" @ONLY)
set_source_files_properties(inspect/html_report.cpp PROPERTIES INCLUDE_DIRECTORIES "${CMAKE_CURRENT_BINARY_DIR}")

add_executable(mezzo main.cpp)
target_link_libraries(mezzo PRIVATE mezzo_cli)
# The cache tells builds of the compiler apart by this id.
target_link_options(mezzo PRIVATE LINKER:--build-id=sha1)
set_target_properties(mezzo PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# Loading shared libraries and relocating would take longer than compiling a typical shader.
get_target_property(glslang_type glslang::glslang TYPE)
if(glslang_type STREQUAL "STATIC_LIBRARY" AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_link_options(mezzo PRIVATE -static -no-pie -Wl,--gc-sections)
  # A static program would read all its unwind tables at each start, to register them. The start files skip that when
  # these weak symbols are missing, and an exception then finds its tables through the linker's index.
  target_link_options(mezzo PRIVATE LINKER:--eh-frame-hdr,--wrap=__register_frame_info,--wrap=__deregister_frame_info)
endif()
