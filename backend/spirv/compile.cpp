// The passes of the SPIR-V back end, in order.

#include "backend/spirv/compile.h"

#include "backend/spirv/emit/emitter.h"
#include "backend/spirv/legalize.h"
#include "backend/spirv/narrow_storage.h"
#include "ir/liveness.h"
#include "passes/pipeline.h"

namespace mezzo::spirv {

std::vector<uint32_t> compile(ir::Shader& shader, const Options& options) {
  passes::optimize(shader, {.level = options.level, .for_hardware = false, .warnings = options.warnings});
  passes::run_pass(shader, "legalize_spirv", [&] {
    legalize(shader);
    ir::remove_dead_code(shader.entry());
    if (keep_to_narrow_storage(shader)) ir::remove_dead_code(shader.entry());
  });
  Words module;
  passes::run_pass(shader, "emit_spirv", [&] { module = emit_module(shader, options); });
  return module;
}

}  // namespace mezzo::spirv
