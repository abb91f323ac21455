// Which of break, continue and return leave each statement, and whether they need a real jump.
//
// The IR can only leave the innermost loop, so a continue, a return or the break of a switch in general
// becomes the break of a loop that runs once. Most need nothing: a jump is in *tail position* when its target
// is next anyway, once the statements after `if (c) { ...; jump; }` are moved into the other arm.
#pragma once

#include <span>

#include "frontend/ast/tree.h"

namespace mezzo::frontend {

enum class Jump : uint8_t { break_, continue_, return_ };

/// A set of Jumps.
using Jumps = uint8_t;
constexpr Jumps only(Jump jump) { return Jumps(1 << unsigned(jump)); }

using Statements = std::span<TIntermNode* const>;

/// The statements of a block; nothing when `node` is no block.
const glslang::TIntermSequence* statements_of(const TIntermNode& node);
/// `node` if it is an `if` statement, or a `?:` without a value.
const glslang::TIntermSelection* as_if(const TIntermNode& node);

/// The labels of a switch that share their statements.
struct Case {
  Statements labels;
  const TIntermNode* body;
  bool is_default;
};
std::vector<Case> cases_of(const glslang::TIntermSwitch& choice);

class JumpAnalysis {
 public:
  struct Flow {
    Jumps exits = 0;
    bool always_exits = false;  ///< Its end is never reached.
  };

  Flow flow(const TIntermNode* statement);
  /// Whether each `jump` that leaves `statement` is in tail position there.
  bool in_tail(const TIntermNode* statement, Jump jump);
  /// The same for the cases of a switch, whose own breaks count too.
  bool in_tail_of_cases(std::span<const Case> cases, Jump jump);

 private:
  Flow compute(const TIntermNode& statement);
  bool in_tail_of_block(Statements block, Jump jump);
  bool has_one_way_on(const TIntermNode* statement, Jump jump);

  FlatMap<Flow> known_;
};

}  // namespace mezzo::frontend
