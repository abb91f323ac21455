#include "backend/rdna2/compile.h"

#include <fmt/format.h>

#include <algorithm>

#include "backend/rdna2/legalize/legalize.h"
#include "backend/rdna2/select/select.h"
#include "ir/diagnostics.h"
#include "ir/liveness.h"
#include "passes/passes.h"

namespace mezzo::rdna2 {
namespace {

constexpr uint64_t max_workgroup_invocations = 1024;

void check_stage(const ir::Shader& shader) {
  const SourceLoc loc = shader.entry().insts.back().loc;
  if (shader.stage != Stage::vertex && shader.stage != Stage::fragment && shader.stage != Stage::compute)
    throw CompileError(
        loc, fmt::format("only vertex, fragment and compute shaders can be compiled to gfx1030 code; "
                         "use --emit=spirv for a .{} shader",
                         stage_extension(shader.stage)));
  uint64_t invocations = 1;
  for (uint32_t size : shader.modes.workgroup_size)
    invocations = std::min(invocations * size, max_workgroup_invocations + 1);
  if (invocations == 0 || invocations > max_workgroup_invocations)
    throw CompileError(loc,
                       fmt::format("a gfx1030 workgroup has 1 to {} invocations", max_workgroup_invocations));
}

}  // namespace

Compiled compile(ir::Shader& shader, const Options& options) {
  check_stage(shader);
  Compiled compiled;
  Metadata& metadata = compiled.metadata;
  metadata.stage = shader.stage;
  metadata.wave_size = options.wave_size;
  metadata.workgroup_size = shader.modes.workgroup_size;

  // Only instruction selection knows what 16-bit floats cost. At -O0, all that was lowered stays so.
  if (options.narrow_mediump && shader.folding == ir::Folding::inexact)
    passes::run_pass(shader, "widen_mediump", [&] { passes::widen_mediump(shader); });
  passes::run_pass(shader, "expand_indices", [&] {
    if (!expand_indices(shader)) return;
    ir::remove_dead_code(shader.entry());  // The dynamic derefs would hold their variables back.
    passes::promote_variables(shader);
    ir::remove_dead_code(shader.entry());
  });
  passes::run_pass(shader, "split_wide_phis", [&] { passes::split_wide_phis(shader); });
  std::vector<uint32_t> constant_data;
  passes::run_pass(shader, "legalize", [&] { constant_data = legalize(shader, options, metadata); });
  machine::Program program = select_instructions(shader, options, 4 * constant_data.size(), metadata);
  program.constant_data = std::move(constant_data);
  compiled.assembly = machine::lower(std::move(program), options.machine, metadata);

  return compiled;
}

}  // namespace mezzo::rdna2
