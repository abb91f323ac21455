// Four things change. Operations that Vulkan allows only at 32 bits are widened, and so are the mediump
// built-ins that a driver's 16-bit expansion would overflow in; the builder cancels the conversions that
// meet. Bit fields whose position differs by lane are split. The halves of 64-bit values go through `repack`.
// A mediump `fract` is kept below 1.

#include "backend/spirv/legalize.h"

#include <algorithm>

#include "backend/spirv/narrow_storage.h"
#include "ir/rewriter.h"

namespace mezzo::spirv {
namespace {

using ir::Builder;
using ir::Inst;
using ir::Op;
using ir::Ref;
using ir::Refs;
using ir::Scalar;

constexpr ir::OpSet bit_fields = {Op::ibitfield_extract, Op::ubitfield_extract, Op::bitfield_insert};
constexpr ir::OpSet halves = {Op::low_half, Op::high_half, Op::join_halves};
constexpr ir::OpSet only_32_bit = {Op::ddx,
                                   Op::ddy,
                                   Op::fwidth,
                                   Op::ibitfield_extract,
                                   Op::ubitfield_extract,
                                   Op::bitfield_insert,
                                   Op::bit_reverse,
                                   Op::bit_count,
                                   Op::find_lsb,
                                   Op::ifind_msb,
                                   Op::ufind_msb};
constexpr ir::OpSet overflow_prone = {Op::flength,        Op::fdistance, Op::fnormalize, Op::fmod,
                                      Op::fpow,           Op::fatan2,    Op::fsinh,      Op::fcosh,
                                      Op::ftanh,          Op::fasinh,    Op::facosh,     Op::determinant,
                                      Op::inverse_column, Op::fexp,      Op::fsin,       Op::fcos};
constexpr ir::OpSet sign_extending = {Op::ibitfield_extract, Op::ifind_msb};

/// Whether the operation must run at 32 bits if it is narrower.
bool needs_32_bits(const Inst& inst) {
  if (only_32_bit.contains(inst.op) || is_texture(inst.op)) return true;
  // Narrow subgroup operations need a device feature that the source did not ask for.
  const bool is_subgroup = inst.op >= Op::subgroup_elect && inst.op <= Op::quad_swap;
  return inst.is(ir::flag::mediump) && (overflow_prone.contains(inst.op) || is_subgroup);
}

bool has_varied_fields(const Inst& inst, Refs operands) {
  return bit_fields.contains(inst.op) && !std::ranges::all_of(operands.last(2), &Ref::is_splat);
}

/// A driver's `x - floor(x)` rounds to 1 for a small negative half.
bool is_half_fraction(const Inst& inst) {
  return inst.op == Op::ffract && inst.type.scalar() == Scalar::f16 && inst.is(ir::flag::mediump);
}

bool is_illegal(const ir::Shader& shader, const ir::Function& function, const Inst& inst) {
  const Refs operands = function.operands(inst);
  if (halves.contains(inst.op) || has_varied_fields(inst, operands) || is_half_fraction(inst)) return true;
  const auto has_narrow_type = [&](Ref operand) {
    return operand && is_narrow(shader.type_of(function, operand));
  };
  return needs_32_bits(inst) && (is_narrow(inst.type) || std::ranges::any_of(operands, has_narrow_type));
}

bool takes_signed(const Inst& inst) {
  const bool reduces_signed =
      info(inst.op).immediate == ir::Immediate::reduction &&
      (ir::Reduction(inst.imm) == ir::Reduction::imin || ir::Reduction(inst.imm) == ir::Reduction::imax);
  return sign_extending.contains(inst.op) || reduces_signed;
}

Ref widened(Builder& b, const Inst& inst, Ref value) {
  if (!value || !is_narrow(b.type_of(value))) return value;
  if (b.type_of(value).is_float()) return b.widen(value);
  if (b.type_of(value).width() == 8) return b.resize(value, 32, takes_signed(inst));
  return takes_signed(inst) ? b.iwiden(value) : b.uwiden(value);
}

Ref at_32_bits(Builder& b, Inst inst, Refs operands) {
  ir::RefList wide;
  for (const Ref operand : operands) wide.push_back(widened(b, inst, operand));
  const ir::ValueType type = inst.type;
  if (!is_narrow(type)) return b.clone(inst, wide);

  const bool is_lowered = inst.is(ir::flag::mediump);
  inst.type = type.with_width(32);
  // RelaxedPrecision would let a driver narrow it again.
  if (!is_texture(inst.op)) inst.flags &= ~ir::flag::precision;
  Ref result = b.clone(inst, wide);
  if (inst.op == Op::bit_reverse) result = b.ushr(result, b.integer(inst.type, 32 - type.width()));
  if (is_lowered) return type.is_float() ? b.narrow(result) : b.inarrow(result);
  return b.convert(type.is_float() ? Op::f2f : Op::itrunc, type.scalar(), result);
}

Ref one_lane(Builder& b, Inst inst, Refs operands) {
  switch (inst.op) {
    case Op::low_half:
    case Op::high_half: return b.op(Op::repack, {Scalar::i32, 2}, operands)[inst.op == Op::high_half];
    case Op::join_halves: return b.op(Op::repack, inst.type, {b.vec(operands)});
    default: return at_32_bits(b, inst, operands);
  }
}

Ref lane_by_lane(Builder& b, Inst inst, Refs operands) {
  ir::RefList results, picked;
  inst.type = inst.type.with_lanes(1);
  for (unsigned lane = 0; lane < operands[0].lanes(); ++lane) {
    picked.clear();
    for (const Ref operand : operands) picked.push_back(operand[lane]);
    results.push_back(one_lane(b, inst, picked));
  }
  return b.vec(results);
}

bool needs_vulkan_memory_model(const Inst& inst) {
  using ir::MemoryOrder;
  if (inst.op != Op::atomic && inst.op != Op::image_atomic && inst.op != Op::barrier) return false;
  const MemoryOrder order = MemoryOrder::unpack(inst.aux);
  return order.scope == ir::Scope::queue_family || order.storage & MemoryOrder::output ||
         order.semantics >= MemoryOrder::make_available;
}

class Legalizer final : public ir::Rewriter {
 public:
  using Rewriter::Rewriter;

 private:
  Ref visit(ir::Id, const Inst& inst, Refs operands) override {
    if (halves.contains(inst.op) || has_varied_fields(inst, operands)) return lane_by_lane(b, inst, operands);
    if (is_half_fraction(inst))
      return b.op(Op::fmin, {b.clone(inst, operands), b.real(inst.type, 1 - 0x1p-11)});
    return needs_32_bits(inst) ? at_32_bits(b, inst, operands) : b.clone(inst, operands);
  }
};

}  // namespace

void legalize(ir::Shader& shader) {
  ir::Function& function = shader.entry();
  shader.modes.vulkan_memory_model |= std::ranges::any_of(function.insts, needs_vulkan_memory_model);
  if (std::ranges::any_of(function.insts,
                          [&](const Inst& inst) { return is_illegal(shader, function, inst); }))
    ir::rewrite_with<Legalizer>(shader, function);
}

}  // namespace mezzo::spirv
