// The way from a memory or texture operation to what it accesses.
#pragma once

#include "ir/shader.h"

namespace mezzo::ir {

/// The variable at the root of a deref; `unset` at a cast or a parameter, and for an absent operand.
VariableId root_variable(const Function& function, Ref deref);

/// The variable behind operand `slot` of a load, store, atomic or texture operation, as for `root_variable`.
inline VariableId accessed_variable(const Function& function, const Inst& access, size_t slot = 0) {
  return root_variable(function, optional_operand(function.operands(access), slot));
}

inline TypeId pointee(const Function& function, Ref deref) { return function[deref.id()].aux; }

/// The mode of the root variable; `device` behind a cast, `local` behind a parameter.
Mode mode_of(const Shader& shader, const Function& function, Ref deref);

/// What the variable and the members on the way to a deref say about accessing it.
struct Access {
  Coherence coherence = Coherence::none;
  bool volatile_ = false;
  bool readonly = false;
  bool restrict = false;
  bool non_private = false;
  bool precise = false;  ///< `precise` or `invariant`.
  bool mediump = false;
  bool nonuniform = false;
  BuiltIn built_in = BuiltIn::none;
};
Access access_of(const Shader& shader, const Function& function, Ref deref);

/// Whether two derefs could name overlapping memory.
bool may_alias(const Shader& shader, const Function& function, Ref first, Ref second);

/// The derefs from the root down to `deref`.
using DerefPath = SmallVector<Id, 8>;
DerefPath path_of(const Function& function, Ref deref);

}  // namespace mezzo::ir
