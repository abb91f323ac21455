#include "passes/registry.h"

#include <algorithm>

#include "ir/liveness.h"
#include "passes/passes.h"

namespace mezzo::passes {

namespace {

// Passes take the options, and report progress, only where they have a use for that.
template <auto pass>
bool adapt(ir::Shader& shader, const PipelineOptions& options) {
  const auto call = [&] {
    if constexpr (std::is_invocable_v<decltype(pass), ir::Shader&>)
      return pass(shader);
    else
      return pass(shader, options);
  };
  if constexpr (std::is_void_v<decltype(call())>)
    return call(), true;
  else
    return call();
}

void remove_dead_code(ir::Shader& shader) { ir::remove_dead_code(shader.entry()); }

#define PASS(name, summary) {#name, summary, adapt<name>}
constexpr NamedPass passes[] = {
    PASS(inline_calls, "replace each call by its callee"),
    PASS(promote_variables, "turn variables into SSA values"),
    PASS(propagate_precise, "mark what feeds a precise or invariant value"),
    PASS(simplify, "fold constants, apply rules and number values"),
    PASS(unwrap_blocks, "turn loops that run once into ifs"),
    PASS(unroll_loops, "unroll loops with a known trip count"),
    PASS(simplify_memory, "find constant memory and drop dead stores"),
    PASS(reorder_products, "multiply a vector by each matrix of a product in turn"),
    PASS(flatten_branches, "replace small ifs by selects"),
    PASS(widen_unprofitable, "undo 16-bit lowering where conversions outweigh it"),
    PASS(widen_mediump, "leave the width of mediump floats to instruction selection"),
    PASS(sink_code, "move values into the arms that use them"),
    PASS(split_wide_phis, "split 64-bit phis into halves"),
    PASS(remove_dead_code, "drop what no effect needs"),
};
#undef PASS

}  // namespace

std::span<const NamedPass> all_passes() { return passes; }

const NamedPass* find_pass(std::string_view name) {
  const NamedPass* found = std::ranges::find(passes, name, &NamedPass::name);
  return found == std::end(passes) ? nullptr : found;
}

bool run_named_pass(ir::Shader& shader, const NamedPass& pass, const PipelineOptions& options) {
  if (shader.functions.size() > 1 && &pass != passes) run_named_pass(shader, passes[0], options);
  bool changed = false;
  run_pass(shader, pass.name, [&] { changed = pass.run(shader, options); });
  return changed;
}

}  // namespace mezzo::passes
