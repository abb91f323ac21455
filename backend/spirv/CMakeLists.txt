find_path(SPIRV_HEADERS_INCLUDE_DIR spirv/unified1/spirv.core.grammar.json REQUIRED)
find_package(nlohmann_json 3 REQUIRED)

# The grammar becomes constant tables at build time, so that reading it costs nothing at start-up.
add_executable(spirv_grammar_tables grammar_tables/main.cpp)
target_compile_options(spirv_grammar_tables PRIVATE -O0)
target_link_libraries(spirv_grammar_tables PRIVATE nlohmann_json::nlohmann_json)

set(grammars
  "${SPIRV_HEADERS_INCLUDE_DIR}/spirv/unified1/spirv.core.grammar.json"
  "${SPIRV_HEADERS_INCLUDE_DIR}/spirv/unified1/extinst.glsl.std.450.grammar.json")
add_custom_command(OUTPUT grammar_tables.inc
  COMMAND spirv_grammar_tables ${grammars} grammar_tables.inc
  DEPENDS spirv_grammar_tables ${grammars}
  VERBATIM)

mezzo_add_library(mezzo_spirv "${CMAKE_CURRENT_SOURCE_DIR}" PUBLIC mezzo_passes)
target_sources(mezzo_spirv PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/grammar_tables.inc")
target_include_directories(mezzo_spirv PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_include_directories(mezzo_spirv SYSTEM PUBLIC "${SPIRV_HEADERS_INCLUDE_DIR}")
