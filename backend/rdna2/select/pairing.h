// Finds the operations that could run two at a time on packed halves, whatever that would cost in
// conversions.
#pragma once

#include <vector>

#include "backend/rdna2/select/forms.h"

namespace mezzo::rdna2 {

/// Two forms that one instruction can compute: lanes of a packed operation, or the steps of a v_dot2.
struct Partnership {
  ir::Id partner = ir::unset;
  ir::Id position = ir::unset;  ///< Which of the two stands where both have their sources and no reader yet.
  bool is_dot = false;          ///< The later one adds its product to the earlier one.
};

/// The value that shares a register with another, when both are halves.
struct Mate {
  ir::Ref other;
  bool is_high = false;
};

struct Pairing {
  std::vector<Partnership> partnerships;  ///< By instruction. The earlier partner is the low half.
  std::vector<Mate> mates;                ///< By slot.

  bool are_mates(ir::Ref a, ir::Ref b) const {
    return a.is_value() && b.is_value() && a != b &&
           (mates[slot_of(a)].other == b || mates[slot_of(b)].other == a);
  }
};

/// Whether the source of a value allows it to be held in 16 bits.
bool is_mediump_value(const ir::Function& function, ir::Ref value);

/// May exchange the commuting sources of forms, so that those of partners line up.
Pairing find_pairs(const ir::Shader& shader, Forms& forms);

}  // namespace mezzo::rdna2
