// Which instructions matter: those with effects, and whatever they need.
#pragma once

#include <vector>

#include "ir/function.h"

namespace mezzo::ir {

/// The jumps that feed the phis of each marker.
class JumpIndex {
 public:
  explicit JumpIndex(const Function& function);

  /// Calls `visit` with each instruction whose operand `n` reaches phi `n` of `marker`: the yields of an
  /// end_if, the breaks of an end_loop, or the `repeat` and the marker itself for a `loop`.
  template <class Visit>
  void for_each(Id marker, Visit visit) const {
    if (function_[marker].op == Op::loop) visit(marker);
    for (Id jump = links_[marker]; jump != unset; jump = links_[jump]) visit(jump);
  }
  /// Calls `visit` with each value that reaches a phi.
  template <class Visit>
  void for_each_source(const Inst& phi, Visit visit) const {
    for_each(phi.aux, [&](Id jump) { visit(function_.operands(jump)[phi.imm]); });
  }

 private:
  const Function& function_;
  std::vector<Id> links_;  // from a marker to its last jump, and from a jump to the one before
};

/// The `if` or `loop` around each instruction, or `unset`. Markers, and the phis after an end, lie outside
/// their own.
std::vector<Id> enclosing_constructs(const Function& function);

/// A flag for each instruction. An `if` or a `loop` is live, with its markers and jumps, when something in it
/// or a phi after it is. So a loop with no effect and no used result is dead, even if it would never end.
std::vector<uint8_t> find_live(const Function& function);

/// How many operands name each instruction.
std::vector<uint32_t> count_uses(const Function& function);

/// Keeps the instructions in `order`, in that order, which must leave operands pointing backwards.
void rearrange(Function& function, std::span<const Id> order);

/// Drops what is not live and renumbers the rest, changing nothing else. Any pass can leave dead code behind.
void remove_dead_code(Function& function);

}  // namespace mezzo::ir
