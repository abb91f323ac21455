// Whatever parses must print as text that reads back the same, and survive the passes.
#include <cstdlib>

#include "ir/text.h"
#include "ir/validate.h"
#include "passes/pipeline.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace mezzo;
  ir::Shader shader;
  try {
    shader = ir::parse({reinterpret_cast<const char*>(data), size});
  } catch (const CompileError&) {
    return 0;
  }
  const std::string printed = ir::print(shader);
  if (ir::print(ir::parse(printed)) != printed) std::abort();
  try {
    passes::optimize(shader, {});
  } catch (const CompileError&) {
    return 0;
  }
  if (ir::validate(shader)) std::abort();
  return 0;
}
