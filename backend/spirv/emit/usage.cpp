#include "backend/spirv/emit/usage.h"

#include "ir/deref.h"

namespace mezzo::spirv {
namespace {

using ir::Op;
using ir::Ref;

class UsageFinder {
 public:
  UsageFinder(const ir::Shader& shader, const ir::Function& function, const Switches& switches,
              std::vector<Usage>& usage)
      : shader_(shader), function_(function), switches_(switches), usage_(usage) {}

  void visit(ir::Id id) {
    const ir::Inst& inst = function_[id];
    const ir::Refs operands = function_.operands(inst);
    const Usage own = usage_[id];
    if (has(inst.op, ir::property::pure) && !own.lanes) return;
    switch (inst.op) {
      case Op::vec:
        for (unsigned lane = 0; lane < operands.size(); ++lane)
          if (own.lanes >> lane & 1) read(operands[lane], own.sign, false);
        return;
      case Op::if_:
        if (switches_.is_case(id)) return read(Switches::test_of(function_, id).selector);
        [[fallthrough]];
      case Op::discard:
      case Op::demote: return read(plain_condition(function_, operands[0]).value);
      case Op::loop: return send(operands, id);
      case Op::yield:
      case Op::break_:
      case Op::repeat: return send(operands, function_.target_of(id));
      case Op::deref_cast:
        return read(is_joined_address(function_, operands[0]) ? function_.operands(operands[0].id())[0]
                                                              : operands[0]);
      case Op::load: count_load(operands[0].id()); break;
      case Op::store:
      case Op::atomic: {
        const Sign held = sign_from(shader_.types[pointee(function_, operands[0])].is_signed);
        for (const Ref operand : operands) read(operand, held);
        if (inst.op == Op::store && is_matrix_column(operands[0].id())) mark_columns(operands.subspan(1));
        return;
      }
      case Op::mat_times_vec:
      case Op::vec_times_mat: mark_columns(operands.subspan(1)); break;
      case Op::determinant:
      case Op::inverse_column: mark_columns(operands); break;
      default: break;
    }
    const bool needs_unsigned = inst.op == Op::udiv || inst.op == Op::umod || inst.op == Op::umul_high;
    const Sign sign = needs_unsigned ? Sign::unsigned_ : inst.op == Op::select ? own.sign : Sign::open;
    for (const Ref operand : operands) read(operand, sign, !has(inst.op, ir::property::lanewise));
  }

 private:
  void read(Ref operand, Sign sign = Sign::open, bool needs_whole = true) {
    if (!operand.is_value()) return;
    Usage& usage = usage_[operand.id()];
    for (unsigned lane = 0; lane < operand.lanes(); ++lane) usage.lanes |= 1 << operand.source_lane(lane);
    if (sign != Sign::open) usage.sign = sign;
    usage.needs_whole |= needs_whole && function_.is_whole(operand);
  }

  void send(ir::Refs values, ir::Id marker) {
    for (uint32_t index = 0; index < values.size(); ++index)
      read(values[index], usage_[marker + 1 + index].sign);
  }

  void mark_columns(ir::Refs columns) {
    for (const Ref column : columns)
      if (function_.is_whole(column)) usage_[column.id()].is_column = true;
  }

  bool is_matrix_column(ir::Id deref) const {
    return is_fixed_part(function_, deref) &&
           shader_.types[pointee(function_, function_.operands(deref)[0])].kind == ir::TypeKind::matrix;
  }

  void count_load(ir::Id deref) {
    while (is_fixed_part(function_, deref)) {
      deref = function_.operands(deref)[0].id();
      usage_[deref].loaded_parts += usage_[deref].loaded_parts < 255;
    }
  }

  const ir::Shader& shader_;
  const ir::Function& function_;
  const Switches& switches_;
  std::vector<Usage>& usage_;
};

}  // namespace

std::vector<Usage> find_usage(const ir::Shader& shader, const ir::Function& function,
                              const Switches& switches, bool all_used) {
  std::vector<Usage> usage(function.size(), {.lanes = uint8_t(all_used ? 0xf : 0)});
  UsageFinder finder(shader, function, switches, usage);
  for (ir::Id id = function.size(); id-- > 0;) finder.visit(id);
  return usage;
}

Condition plain_condition(const ir::Function& function, Ref value) {
  Condition condition{value};
  while (function.is(condition.value, Op::bnot))
    condition = {function.operands(condition.value.id())[0].swizzled_like(condition.value),
                 !condition.is_inverted};
  return condition;
}

bool is_joined_address(const ir::Function& function, Ref address) {
  return function.is(address, Op::repack) && function.is_whole(address) &&
         function.operands(address.id())[0].lanes() == 2;
}

bool is_fixed_part(const ir::Function& function, ir::Id deref) {
  return function[deref].op == Op::deref_field ||
         (function[deref].op == Op::deref_index && function.operands(deref)[1].is_constant());
}

}  // namespace mezzo::spirv
