#include "passes/pipeline.h"

#include <fmt/format.h>

#include <cstdlib>

#include "ir/text.h"
#include "ir/validate.h"
#include "passes/passes.h"
#include "passes/registry.h"
#include "passes/warnings.h"

namespace mezzo::passes {

void after_pass(ir::Shader& shader, std::string_view name) {
#ifndef NDEBUG
  if (const std::optional<ir::Violation> violation = ir::validate(shader)) {
    fmt::print(stderr, "invalid IR after {}, at instruction {}: {}\n", name, violation->inst,
               violation->message);
    fmt::print(stderr, "{}", ir::print(shader));
    std::abort();
  }
#endif
  if (shader.observer) shader.observer->after_pass(name, shader);
}

void optimize(ir::Shader& shader, const PipelineOptions& options) {
  if (shader.is_optimized) return;
  const auto run = [&](std::string_view name) { return run_named_pass(shader, *find_pass(name), options); };
  const bool optimizes = options.level != OptLevel::none;
  const bool is_precise = has_precise(shader);
  if (optimizes && !is_precise) shader.folding = ir::Folding::inexact;

  run("inline_calls");
  if (options.warnings) {
    warn_of_unwritten_outputs(shader, *options.warnings);
    warn_of_uninitialized_reads(shader, *options.warnings);
  }
  const bool promoted = run("promote_variables");
  if (is_precise) run("propagate_precise");
  if (optimizes) {
    shader.folding = ir::Folding::inexact;
    // Promotion gives loops phis that turn out never to change, and their counts may hang on those.
    if (is_precise || !promoted || shader.entry().ops.contains(ir::Op::loop)) run("simplify");
    run("unwrap_blocks");
    // An array that turns out to be constant is no reason to unroll.
    if (shader.entry().ops.contains(ir::Op::loop)) run("simplify_memory");
    if (run("unroll_loops")) {
      run("unwrap_blocks");
      run("promote_variables");
    }
    run("simplify_memory");
    run("reorder_products");
    if (run("flatten_branches") && shader.entry().ops.contains(ir::Op::loop)) run("unwrap_blocks");
    if (!options.for_hardware && options.is_last_run) run("widen_unprofitable");
  }
  run("remove_dead_code");
  if (options.warnings) warn_of_divergent_derivatives(shader, *options.warnings);
  if (optimizes && options.for_hardware) run("sink_code");
  shader.is_optimized = options.is_last_run;
}

}  // namespace mezzo::passes
