// Finds the chains of `if ... else if` that compare one integer with distinct constants, which are an
// OpSwitch.
#pragma once

#include "ir/shader.h"

namespace mezzo::spirv {

class Switches {
 public:
  /// Takes the chains that test `fewest_constants` or more.
  Switches(const ir::Shader& shader, const ir::Function& function, size_t fewest_constants);

  /// Whether an `if` is one of the cases of a switch.
  bool is_case(ir::Id marker) const { return !next_.empty() && next_[marker]; }
  /// The `if` of the next case; `unset` when the else arm is the default.
  ir::Id next_case(ir::Id marker) const { return next_[marker]; }

  struct Test {
    ir::Ref selector;       ///< Absent if the condition is no test of that kind.
    ir::RefList constants;  ///< The condition holds when the selector equals one of them.
    SmallVector<ir::Id, 8> instructions;
  };
  static Test test_of(const ir::Function& function, ir::Id marker);

 private:
  std::vector<ir::Id> next_;  // 0 for an instruction that is no case.
};

}  // namespace mezzo::spirv
