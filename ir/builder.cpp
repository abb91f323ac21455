// The builder's path for each instruction: canonical operands, folding, rules, then value numbering.
#include "ir/builder.h"

#include <algorithm>

#include "ir/evaluate.h"
#include "ir/rules/match.h"

namespace mezzo::ir {
namespace {

// Replacements re-enter the builder; this bounds the work that one instruction can cause.
constexpr unsigned max_rule_depth = 8;
// Instructions that differ in these are different values. `precise` is merged instead.
constexpr Flags identity_flags = flag::precision | flag::nonuniform;

// Constants go second, so that rules and value numbering see one order.
bool out_of_order(Ref first, Ref second) {
  if (first.is_constant() != second.is_constant()) return first.is_constant();
  return first.is_value() && first.packed() > second.packed();
}

}  // namespace

Builder::Builder(Shader& shader, Function& function) : shader_(shader), function_(function) {
  assert(function.insts.empty());
  const size_t expected = std::max<size_t>(function.insts.capacity(), 128);
  function.insts.reserve(expected);
  function.operand_pool.reserve(2 * expected);
  notes_.reserve(expected);
  value_numbers_.assign(std::bit_ceil(2 * expected), unset);
  writes_.reserve(32);
  region_is_open_.reserve(32);
  region_is_open_.push_back(true);
}

void Builder::name(Ref value, NameId name) {
  if (value.is_value() && function_[value.id()].name == 0) function_.insts[value.id()].name = name;
}

Ref Builder::op(Op code, Refs operands, uint32_t imm, uint32_t aux) {
  const Signature& signature = info(code).signature;
  assert(!signature.needs_result_type());
  Scalar scalar = signature.result.scalar;
  unsigned lanes = signature.result.lanes;
  for (size_t i = 0; i < operands.size(); ++i) {
    const TypePattern& pattern = signature.operand(i);
    if (lanes == TypePattern::common_lanes && pattern.lanes == TypePattern::common_lanes)
      lanes = operands[i].lanes();
    if (scalar == Scalar::none && pattern.is_tied() && signature.result.is_tied())
      scalar = type_of(operands[i]).scalar();
  }
  return op(code, ValueType(scalar, lanes), operands, imm, aux);
}

Ref Builder::op(Op code, ValueType type, Refs operands, uint32_t imm, uint32_t aux) {
  return emit({.op = code, .type = type, .flags = flags, .imm = imm, .aux = aux, .loc = loc}, operands);
}

Ref Builder::clone(const Inst& inst, Refs operands) {
  const Ref result = emit(inst, operands);
  if (inst.name) name(result, inst.name);
  return result;
}

Ref Builder::convert(Op conversion, Scalar to, Ref value) {
  return type_of(value).scalar() == to ? value : op(conversion, ValueType(to, value.lanes()), {value});
}

Ref Builder::resize(Ref integer, unsigned bits, bool is_signed) {
  const Op conversion = bits < type_of(integer).width() ? Op::itrunc : is_signed ? Op::sext : Op::zext;
  return convert(conversion, int_of_width(bits), integer);
}

Ref Builder::emit(Inst inst, Refs given) {
  assert(!has(inst.op, property::control));
  while (!given.empty() && !given.back()) given = given.first(given.size() - 1);
  RefList operands;
  for (Ref operand : given) operands.push_back(canonical(operand));

  if (has(inst.op, property::pure)) {
    if (is_deref(inst.op)) inst.flags &= flag::nonuniform;
    if (const Ref simpler = simplify(inst, operands)) return simpler;
    return find_or_append(inst, operands);
  }
  if (inst.op == Op::load) return emit_load(inst, operands[0]);
  if (inst.op == Op::store) {
    emit_store(inst, operands[0], operands[1]);
    return {};
  }
  if (inst.op == Op::discard || inst.op == Op::demote) {
    if (shader_.folding != Folding::none && operands[0] == boolean(false)) return {};
  } else if (has(inst.op, property::writes)) {
    writes_.emplace_back();
  }
  return append(inst, operands);
}

Ref Builder::simplify(const Inst& inst, std::span<Ref> operands) {
  const bool folds = shader_.folding != Folding::none;
  if (folds) {
    if (const Ref folded = fold_constants(inst, operands)) return folded;
    if (const Ref simpler = simplify_structure(inst, operands)) return simpler;
    if (has(inst.op, property::commutes) && out_of_order(operands[0], operands[1]))
      std::swap(operands[0], operands[1]);
  }
  if (rule_depth_ == max_rule_depth) return {};
  ++rule_depth_;
  Ref replacement = lowering_rules ? apply_rules(*this, *lowering_rules, inst, operands) : Ref();
  if (!replacement && folds) replacement = apply_common_rules(*this, inst, operands);
  --rule_depth_;
  return replacement;
}

Ref Builder::fold_constants(const Inst& inst, Refs operands) {
  if (operands.empty() || !std::ranges::all_of(operands, &Ref::is_constant) || !can_evaluate(inst.op))
    return {};
  const auto is_undefined = [&](Ref operand) { return shader_.constants.is_undefined(operand); };
  if ((inst.op == Op::vec || operands.size() == 1) && std::ranges::all_of(operands, is_undefined))
    return undefined(inst.type);
  Value values[5];
  for (size_t i = 0; i < operands.size(); ++i) values[i] = value_of(operands[i]);
  const std::span given(values, operands.size());
  if (inst.op == Op::widen && shader_.folding == Folding::inexact && !inst.is(flag::precise))
    return constant(values[0].widened());
  Value result = evaluate(inst.op, inst.type, given, inst.imm);
  if (inst.type.scalar() == Scalar::f16 && (inst.op == Op::narrow || inst.op == Op::vec ||
                                            (inst.is(flag::mediump) && has(inst.op, property::lanewise)))) {
    for (Value& value : given)
      if (value.type.scalar() == Scalar::f16) value = value.widened();
    result.keep_unrounded(evaluate(inst.op, inst.type.with_width(32), given, inst.imm));
  }
  return constant(result);
}

uint32_t& Builder::slot_for(const Inst& inst, Refs operands) {
  // Once a back end lowers for its target, a mediump operation and its highp twin are one value, which is
  // highp.
  const Flags telling = function_.ops.contains(Op::target_compute) ? flag::nonuniform : identity_flags;
  uint64_t hash = uint64_t(inst.op) + (uint64_t(inst.imm) << 16) + (uint64_t(inst.aux) << 40);
  for (Ref operand : operands) hash = std::rotl(hash * 0x9e3779b97f4a7c15, 29) ^ operand.packed();
  for (size_t slot = hash * 0x9e3779b97f4a7c15 >> 40;; ++slot) {
    uint32_t& id = value_numbers_[slot & (value_numbers_.size() - 1)];
    if (id == unset) return id;
    // Dropping unreachable code leaves ids of other instructions here, or of none; comparing tells.
    if (id >= function_.size()) continue;
    const Inst& other = function_[id];
    if (other.op == inst.op && other.type == inst.type && other.imm == inst.imm && other.aux == inst.aux &&
        !((other.flags ^ inst.flags) & telling) && std::ranges::equal(function_.operands(other), operands))
      return id;
  }
}

Ref Builder::find_or_append(const Inst& inst, Refs operands) {
  if (shader_.folding == Folding::none) return append(inst, operands);
  if (2 * value_number_count_ >= value_numbers_.size()) {
    std::vector<uint32_t> old(4 * value_numbers_.size(), unset);
    old.swap(value_numbers_);
    for (Id id : old)
      if (id < function_.size() && is_visible(function_.ref(id)))
        slot_for(function_[id], function_.operands(id)) = id;
  }
  uint32_t& id = slot_for(inst, operands);
  if (id == unset) {
    ++value_number_count_;
  } else if (is_visible(function_.ref(id))) {
    function_.insts[id].flags |= inst.flags & flag::precise;
    if (!inst.is(flag::mediump)) function_.insts[id].flags &= ~flag::mediump;
    return function_.ref(id);
  }
  id = function_.size();
  return append(inst, operands);
}

Ref Builder::append(const Inst& inst, Refs operands) {
  const Id id = function_.append(inst, operands);
  notes_.push_back({.region = region_, .may_forward = inst.op == Op::vec});
  return inst.type.is_none() ? Ref() : Ref::value(id, inst.type.lanes());
}

}  // namespace mezzo::ir
