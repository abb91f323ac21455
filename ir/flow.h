// Jumps out of several constructs at once: `continue`, early `return`, and `break` inside a `switch`.
//
// The IR's `break` leaves only the innermost loop. So a block is a loop that runs once, and a jump that must
// go further sets a flag, which is tested after each loop on the way. It serves code that keeps its values in
// variables.
#pragma once

#include <vector>

#include "ir/builder.h"

namespace mezzo::ir {

class Flow {
 public:
  using Target = uint32_t;

  /// `owner` is the number of the function being built. Ifs go straight to the builder; loops come here.
  Flow(Builder& builder, uint32_t owner) : builder_(builder), owner_(owner) {}

  /// Code that runs once. It costs a little, so open one only around code that exits it.
  Target begin_block() { return begin(false, Hint::none); }
  /// Code that repeats until something exits it.
  Target begin_loop(Hint hint = Hint::none) { return begin(true, hint); }
  /// Closes the innermost block or loop.
  void end();
  /// Jumps to just after the end of `target`, which is open.
  void exit(Target target);

 private:
  struct Scope {
    bool repeats = false;
    VariableId leaving = unset;  ///< Set while a jump passes through this scope to one outside it.
    bool is_passed_through = false;
  };

  Target begin(bool repeats, Hint hint);

  Builder& builder_;
  uint32_t owner_;
  std::vector<Scope> scopes_;
};

}  // namespace mezzo::ir
