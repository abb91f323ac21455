// The order of the passes that both back ends share.
#pragma once

#include <string_view>

#include "ir/diagnostics.h"
#include "ir/observer.h"
#include "ir/shader.h"

namespace mezzo::passes {

struct PipelineOptions {
  OptLevel level = OptLevel::speed;
  /// The code is final, as ISA is. SPIR-V goes on to a driver, which unrolls and flattens as suits its
  /// hardware.
  bool for_hardware = true;
  Diagnostics* warnings = nullptr;  ///< Receives those of passes/warnings.h, if set.
  /// False when a back end will run the pipeline again, and so make the choices of width.
  bool is_last_run = true;
};

/// Leaves one function with no calls and no dead code. Variables are SSA values, except where they are
/// indexed dynamically. Vertex and fragment outputs are stored once, at the end, with the same exception.
void optimize(ir::Shader& shader, const PipelineOptions& options);

/// Tells the shader's observer, and validates in builds with assertions.
void after_pass(ir::Shader& shader, std::string_view name);

/// Runs `pass()` as the pass `name`.
template <class Pass>
void run_pass(ir::Shader& shader, std::string_view name, Pass pass) {
  if (shader.observer) shader.observer->before_pass(name, shader);
  pass();
  after_pass(shader, name);
}

}  // namespace mezzo::passes
