// Runs a 32-bit shader as if its first mediump operations had 16 bits, and records what that does to them.
#pragma once

#include "ir/exec/interpreter.h"

namespace mezzo::cli {

/// Takes `Subject::unsimplified`. Gives each rounding that has no operation of its own, in an assignment or
/// of a constant, a mediump `bitcast` that changes nothing. That, or a load, has the name of its variable.
ir::Shader with_rounding_points(ir::Shader shader);

/// The `imm` of such a `bitcast`.
inline constexpr uint32_t rounding_point = 1;

/// One lane of one execution.
struct Rounding {
  ir::Id id = 0;
  double exact = 0, rounded = 0;
  std::vector<double> operands;  ///< The lanes that it was computed from.

  bool overflows() const;
  bool vanishes() const { return exact != 0 && rounded == 0; }
};

class Rounder final : public exec::Watcher {
 public:
  /// Rounds the instructions before `end`.
  Rounder(ir::Id end, bool flushes) : end_(end), flushes_(flushes) {}

  /// Keeps records of one instruction, for one invocation or all.
  void observe(ir::Id id, std::optional<uint32_t> invocation) { observed_ = id, invocation_ = invocation; }
  void computed(const exec::Step& step, ir::Value& value) override;

  std::optional<Rounding> gravest;  ///< An overflow, else an underflow, else the largest change.
  /// The lanes of the last execution, for each invocation, and how many there were.
  struct History {
    std::array<double, 4> last{};
    uint32_t executions = 0;
  };
  std::vector<History> histories;
  /// The first that arise from the observed instruction on, out of operands that were not so.
  std::optional<Rounding> first_nan, first_infinity;

 private:
  void record(const exec::Step& step, const ir::Value& exact, const ir::Value& rounded);

  ir::Id end_;
  bool flushes_;
  ir::Id observed_ = ir::unset;
  std::optional<uint32_t> invocation_;
};

}  // namespace mezzo::cli
