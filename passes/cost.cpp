#include "passes/cost.h"

#include "ir/deref.h"

namespace mezzo::passes {
namespace {

using namespace ir;

constexpr unsigned constant_division_cost = 4;

unsigned cost_per_lane(Op op) {
  switch (op) {
    case Op::vec:
    case Op::fneg:
    case Op::fabs:
    case Op::fsat:
    case Op::bitcast:
    case Op::low_half:
    case Op::high_half:
    case Op::join_halves:
    case Op::spec_constant: return 0;
    case Op::fdiv:
    case Op::fmix:
    case Op::fstep:
    case Op::fexp:
    case Op::flog:
    case Op::fsin:
    case Op::fcos:
    case Op::fdistance:
    case Op::fcross:
    case Op::ffaceforward:
    case Op::extract_dynamic:
    case Op::insert_dynamic:
    case Op::ddx:
    case Op::ddy: return 2;
    case Op::fpow:
    case Op::fsign:
    case Op::fnormalize:
    case Op::freflect: return 3;
    case Op::fmod:
    case Op::frefract:
    case Op::fsmoothstep:
    case Op::ftan:
    case Op::fwidth:
    case Op::determinant: return 5;
    case Op::fsinh:
    case Op::fcosh:
    case Op::ftanh:
    case Op::fasinh:
    case Op::facosh:
    case Op::fatanh:
    case Op::inverse_column: return 8;
    case Op::fasin:
    case Op::facos:
    case Op::fatan:
    case Op::fatan2:
    case Op::idiv:
    case Op::udiv:
    case Op::imod:
    case Op::umod: return 14;
    default: return 1;
  }
}

bool has_constant_indices(const Function& function, Ref deref) {
  for (Id step : path_of(function, deref))
    if (function[step].op == Op::deref_cast ||
        (function[step].op == Op::deref_index && !function.operands(step)[1].is_constant()))
      return false;
  return true;
}

}  // namespace

unsigned machine_cost(const Function& function, const Inst& inst) {
  if (is_deref(inst.op)) return inst.op == Op::deref_index && !function.operands(inst)[1].is_constant();
  if (has(inst.op, property::control)) return inst.op == Op::if_ || inst.op == Op::loop ? 3 : 0;
  if (is_texture(inst.op)) return 4;
  if (inst.operand_count == 0 || inst.op == Op::load || inst.op == Op::store) return cost_per_lane(inst.op);
  const unsigned lanes = function.operands(inst)[0].lanes();
  if (inst.op == Op::mat_times_vec || inst.op == Op::vec_times_mat) return lanes * inst.type.lanes();
  if (function.operands(inst).back().is_constant() && inst.op >= Op::idiv && inst.op <= Op::umod)
    return lanes * constant_division_cost;
  return lanes * cost_per_lane(inst.op);
}

bool can_speculate(const Function& function, const Inst& inst) {
  switch (inst.op) {
    case Op::load:
      return inst.is(flag::unchanging) && has_constant_indices(function, function.operands(inst)[0]);
    // SPIR-V leaves these undefined for some operands, and not only in their result.
    case Op::idiv:
    case Op::udiv:
    case Op::imod:
    case Op::umod:
    case Op::extract_dynamic:
    case Op::insert_dynamic: return function.operands(inst).back().is_constant();
    default: return has(inst.op, property::pure) && !has(inst.op, property::guarded);
  }
}

}  // namespace mezzo::passes
