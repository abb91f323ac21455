// Integer comparisons, logic and selects. Negation is a modifier, which most readers absorb.
#include "backend/rdna2/select/selector.h"

namespace mezzo::rdna2 {

using ir::Op;
using machine::Value;

namespace {

bool is_integer_comparison(Op op) { return op >= Op::ieq && op <= Op::ule; }

Condition integer_condition(Op op) {
  switch (op) {
    case Op::ieq: return Condition::equal;
    case Op::ine: return Condition::less_or_greater;
    case Op::ilt:
    case Op::ult: return Condition::less;
    default: return Condition::less_or_equal;
  }
}

Value negated_if(Value value, bool negates) { return negates ? value.negated() : value; }

}  // namespace

Value Selector::compare_integers(Op op, Refs operands, bool wants_mask) {
  using enum OperandType;
  const unsigned width = type_of(operands[0]).width();
  const bool is_signed = op == Op::ilt || op == Op::ile;
  const OperandType type = width == 16   ? (is_signed ? i16 : u16)
                           : width == 32 ? (is_signed ? i32 : u32)
                                         : (is_signed ? i64 : u64);
  const Value x = value(operands[0]), y = value(operands[1]);
  const bool has_scalar_form = width == 32 || (width == 64 && (op == Op::ieq || op == Op::ine));
  const Condition condition = integer_condition(op);
  const bool is_scalar = has_scalar_form && !wants_mask && are_scalar(x, y);
  return b.emit(is_scalar ? scalar_compare(condition, type) : vector_compare(condition, type), {x, y});
}

/// May be negated.
Value Selector::mask(Ref condition) {
  const Value held = value(condition);
  if (held.kind != Kind::scc) return held;
  if (!held_[slot_of(condition)].half.present()) {
    // If no one needs scc, comparing on the vector unit is one instruction in place of two.
    const Op op = function_[condition.id()].op;
    const bool compares_again = is_integer_comparison(op) && forms_.has_one_use(condition) &&
                                forms_.block_of(condition.id()) == forms_.block_of(position_);
    remember(condition, &Held::half,
             compares_again ? compare_integers(op, function_.operands(condition.id()), true)
                            : b.scc_to_mask(held));
  }
  return held_[slot_of(condition)].half;
}

Value Selector::plain_mask(Ref condition) {
  const Value lanes = mask(condition);
  if (!lanes.negate) return lanes;
  return lanes.is_constant() ? b.mask_constant(lanes.id == 0)
                             : b.emit(b.mask_opcode(Opcode::s_not_b32), {lanes.plain()});
}

Value Selector::mask_logic(Op op, Value x, Value y) {
  using enum Opcode;
  if (x.negate && !y.negate) std::swap(x, y);
  const bool is_and = op == Op::band;
  const Opcode opcode = op == Op::bxor ? (x.negate == y.negate ? s_xor_b32 : s_xnor_b32)
                        : x.negate     ? (is_and ? s_nor_b32 : s_nand_b32)
                        : y.negate     ? (is_and ? s_andn2_b32 : s_orn2_b32)
                                       : (is_and ? s_and_b32 : s_or_b32);
  return b.emit(b.mask_opcode(opcode), {x.plain(), y.plain()});
}

Value Selector::logic(Op op, Ref first, Ref second) {
  if (value(first).kind == Kind::scc) std::swap(first, second);
  const Value x = value(first), y = value(second);
  if (y.kind != Kind::scc || op == Op::bxor || (x.kind != Kind::scc && forms_.has_one_use(second))) {
    const Value lanes = mask(first);
    return mask_logic(op, lanes, mask(second));
  }
  if (x.kind == Kind::scc) {
    const Value word = b.to(Kind::sgpr, x);
    b.emit(op == Op::band ? Opcode::s_and_b32 : Opcode::s_or_b32, {word, b.to(Kind::sgpr, y)});
    return b.second_result();
  }
  // scc picks the mask or the constant that decides the result alone.
  const Value decided = b.mask_constant((op == Op::bor) != x.negate);
  const bool keeps_if_set = (op == Op::band) != y.negate;
  const Value picked =
      b.emit(b.mask_opcode(Opcode::s_cselect_b32),
             {keeps_if_set ? x.plain() : decided, keeps_if_set ? decided : x.plain(), y.plain()});
  return negated_if(picked, x.negate);
}

/// For a dword or a half.
Value Selector::choose(Ref condition, Value if_true, Value if_false) {
  const Value held = value(condition);
  const bool is_half = if_true.halves == 1;
  if (held.kind == Kind::scc && are_scalar(if_true, if_false) && !if_true.has_modifiers() &&
      !if_false.has_modifiers() && (!is_half || (!if_true.is_temp() && !if_false.is_temp()))) {
    if (held.negate) std::swap(if_true, if_false);
    if_true.halves = if_false.halves = 2;
    return b.emit(Opcode::s_cselect_b32, {if_true, if_false, held.plain()}).part(0, is_half ? 1 : 2);
  }
  // The mask leaves room for one more scalar.
  if (is_literal_word(if_true) && is_literal_word(if_false)) if_true = b.to(Kind::vgpr, if_true);
  return b.emit(Opcode::v_cndmask_b32, {if_false, if_true, mask(condition)});
}

}  // namespace mezzo::rdna2
