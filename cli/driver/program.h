// The stages of one program, compiled together: they agree on locations and bindings, their interfaces are
// checked, and varyings are optimized across them.
#pragma once

#include <array>
#include <span>

#include "cli/driver/emit.h"

namespace mezzo::cli {

/// An output for each stage, or nothing if any has an error. A single stage compiles as it would alone.
std::optional<std::vector<std::string>> emit_program(const EmitKind& kind, std::span<Compilation> stages);

/// Serves `Compilation::translate`. Only the kind of output knows what mediump is to mean, so the stages are
/// linked when the first of them asks.
class Program {
 public:
  explicit Program(std::span<Compilation> stages) : stages_(stages) {}

  /// Nothing after an error, which is then among the diagnostics of the stage that has it.
  std::optional<ir::Shader> shader_of(const Compilation& stage, MediumpMode mediump,
                                      frontend::PrecisionReport* report);

 private:
  struct Linked {
    std::vector<ir::Shader> shaders;  ///< In the order of `stages_`.
    std::vector<frontend::PrecisionReport> reports;
  };

  bool for_each_stage(const std::function<void(size_t)>& step);
  bool translate(MediumpMode mediump, Linked& linked);
  bool check(const Linked& linked);
  bool optimize(Linked& linked);

  std::span<Compilation> stages_;
  std::array<Linked, 3> by_mediump_;
};

}  // namespace mezzo::cli
