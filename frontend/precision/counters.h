// Recognises loops whose counter cannot reach its bound in 16 bits.
#pragma once

#include <optional>

#include "frontend/ast/tree.h"

namespace mezzo::frontend {

/// A loop that compares a scalar variable with a constant, and steps it by a constant.
struct LoopCounter {
  const glslang::TIntermSymbol* variable;
  double bound;
  double step;
  bool reaches_past_bound;  ///< The test is <= or >=, so the loop ends only beyond the bound.

  /// The magnitude at which a 16-bit counter stops advancing (float) or wraps (integer).
  double limit() const;
  /// Whether the counter meets that limit, given the value that it starts from if that is a constant.
  bool sticks(std::optional<double> start) const;
};

/// Looks for the step in the loop's own step expression and among the top statements of its body.
std::optional<LoopCounter> find_loop_counter(const glslang::TIntermLoop& loop);

/// The value of a scalar numeric constant.
std::optional<double> scalar_constant(const TIntermNode* node);

}  // namespace mezzo::frontend
