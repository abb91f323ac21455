// Finds the scalars and vectors inside variables that can become SSA values, and where each is in use.
#pragma once

#include <vector>

#include "ir/builder.h"

namespace mezzo::passes {

/// One leaf of a variable, reached only by loads and stores through constant indices.
struct Slot {
  ir::VariableId variable = ir::unset;
  uint32_t leaf = 0;
  ir::ValueType type;
  ir::Flags precision = 0;
  uint8_t written_lanes = 0;
  bool may_be_read_unset = false;  ///< Some load is not plainly preceded by stores to all its lanes.
  /// Its value matters only within these instructions. They start at a store of the whole slot that comes
  /// before every other access on every path, or else at 0; and they reach to the end of any loop that
  /// carries the value.
  ir::Id first = ir::unset;
  ir::Id last = 0;
  SourceLoc last_store;
};

struct VariableSlots {
  std::vector<Slot> slots;
  std::vector<uint32_t> slot_of;  ///< For a load or a store, its slot; else `unset`.
};

VariableSlots find_slots(const ir::Shader& shader, const ir::Function& function);

/// A deref to the slot.
ir::Ref leaf_deref(ir::Builder& b, const Slot& slot);

/// Whether a deref names one lane of a vector.
inline bool is_lane_deref(const ir::Shader& shader, const ir::Function& function, ir::Ref deref) {
  return function.is(deref, ir::Op::deref_index) &&
         shader.types[function[function.operands(deref.id())[0].id()].aux].kind == ir::TypeKind::vector;
}

}  // namespace mezzo::passes
