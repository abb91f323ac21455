#include "passes/pipeline.h"

#include <fmt/core.h>

#include <cstdlib>

#include "ir/liveness.h"
#include "ir/text.h"
#include "ir/validate.h"
#include "passes/passes.h"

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
  const auto run = [&](std::string_view name, auto pass) { run_pass(shader, name, [&] { pass(shader); }); };
  run("inline_calls", inline_calls);
  run("promote_variables", promote_variables);
  run("propagate_precise", propagate_precise);
  if (options.level != OptLevel::none) shader.folding = ir::Folding::inexact;
  run("simplify", simplify);
  run("remove_dead_code", [](ir::Shader& s) { ir::remove_dead_code(s.entry()); });
}

}  // namespace mezzo::passes
