#include "cli/bake/manifest.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    mezzo::cli::parse_manifest({{{"fuzz.toml", std::string(data, data + size)}}});
  } catch (const mezzo::CompileError&) {
  }
  return 0;
}
