// A function: a flat array of instructions in program order, whose operands point backwards.
#pragma once

#include <vector>

#include "ir/names.h"
#include "ir/ops.h"
#include "ir/source.h"
#include "ir/value.h"

namespace mezzo::ir {

using Flags = uint8_t;

namespace flag {
/// The result must not depend on its context: no inexact rule, fusing, or choice of width by cost.
inline constexpr Flags precise = 1 << 0;
/// A mediump operation: any precision from 16 bits up is right. On 32-bit types it is RelaxedPrecision; on
/// 16-bit types it tells lowered operations from those that the source wrote with explicit 16-bit types.
inline constexpr Flags mediump = 1 << 1;
/// On a deref_index: the source says that the index differs between invocations.
inline constexpr Flags nonuniform = 1 << 2;
/// On a load: the memory does not change during the invocation. The builder sets it.
inline constexpr Flags unchanging = 1 << 3;
/// Beside `mediump`, on an integer: the source type is unsigned, so a 16-bit result is extended with zeros.
inline constexpr Flags unsigned_ = 1 << 4;
inline constexpr Flags precision = mediump | unsigned_;
}  // namespace flag

struct Inst {
  Op op = Op::vec;
  ValueType type;
  Flags flags = 0;
  uint32_t imm = 0;
  uint32_t aux = 0;
  NameId name = 0;  ///< The source variable that holds the value, if any.
  SourceLoc loc;
  uint32_t first_operand = 0;
  uint32_t operand_count = 0;

  bool is(Flags wanted) const { return flags & wanted; }
};

/// Operand `index`, or an absent Ref past the end.
inline Ref optional_operand(Refs operands, size_t index) {
  return index < operands.size() ? operands[index] : Ref();
}

struct Function {
  NameId name = 0;
  std::vector<Inst> insts;
  std::vector<Ref> operand_pool;
  OpSet ops;  ///< At least the opcodes that occur, so that a pass with no work can return at once.

  Id size() const { return Id(insts.size()); }
  const Inst& operator[](Id id) const { return insts[id]; }
  Refs operands(const Inst& inst) const {
    return {operand_pool.data() + inst.first_operand, inst.operand_count};
  }
  Refs operands(Id id) const { return operands(insts[id]); }
  std::span<Ref> edit_operands(Id id) {
    return {operand_pool.data() + insts[id].first_operand, insts[id].operand_count};
  }
  /// All lanes of an instruction's value.
  Ref ref(Id id) const { return Ref::value(id, insts[id].type.lanes()); }
  /// Whether `operand` is the value of an `op` instruction.
  bool is(Ref operand, Op op) const { return operand.is_value() && insts[operand.id()].op == op; }
  /// Whether `operand` is all the lanes of its instruction, in order.
  bool is_whole(Ref operand) const { return operand.is_value() && operand == ref(operand.id()); }

  Id else_of(Id if_marker) const { return insts[if_marker].aux; }
  /// The end_if or end_loop of an `if` or a `loop`.
  Id end_of(Id marker) const {
    return insts[marker].op == Op::if_ ? insts[else_of(marker)].aux : insts[marker].aux;
  }
  /// The first instruction after a loop, end_if or end_loop and its phis.
  Id after_phis(Id marker) const {
    Id id = marker + 1;
    while (id < size() && insts[id].op == Op::phi) ++id;
    return id;
  }
  /// The marker whose phis receive the values of a yield, a break or a repeat.
  Id target_of(Id jump) const {
    return insts[jump].op == Op::repeat ? insts[jump].aux : end_of(insts[jump].aux);
  }

  /// Adds an instruction as it is. Throws CompileError when the function would pass the size limit.
  Id append(const Inst& inst, Refs operands);
};

}  // namespace mezzo::ir
