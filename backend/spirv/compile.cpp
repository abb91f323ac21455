#include "backend/spirv/compile.h"

#include "ir/diagnostics.h"

namespace mezzo::spirv {

std::vector<uint32_t> compile(ir::Shader&, const Options&) {
  throw CompileError({}, "SPIR-V output is not built yet");
}

}  // namespace mezzo::spirv
