// The walk over the instructions, and where each value is held.
#include "backend/rdna2/select/select.h"

#include <fmt/format.h>

#include <algorithm>

#include "backend/rdna2/select/arguments.h"
#include "backend/rdna2/select/selector.h"
#include "ir/diagnostics.h"

namespace mezzo::rdna2 {

using ir::Inst;
using ir::Op;
using ir::Scalar;
using machine::Value;

/// The instructions that must move to the scalar unit to pay for the one that brings their operand there.
constexpr unsigned least_scalar_work = 4;

Selector::Selector(const ir::Shader& shader, const Forms& forms, const Widths& widths,
                   const Divergence& divergence, const LoadPlan& loads, ChunkCache chunks,
                   size_t constant_data_bytes, Metadata& metadata)
    : shader_(shader),
      function_(shader.entry()),
      forms_(forms),
      widths_(widths),
      divergence_(divergence),
      loads_(loads),
      chunks_(std::move(chunks)),
      constant_data_bytes_(constant_data_bytes),
      metadata_(metadata),
      b(metadata.wave_size),
      held_(4 * function_.size()),
      receives_vgpr_(function_.size()),
      arguments_(metadata.arguments.size()),
      scalar_work_(find_scalar_work(function_, divergence)) {}

machine::Program Selector::run() {
  if (shader_.stage == Stage::fragment) b.set_m0(argument(ArgumentKind::primitive_mask));
  // These have no operands, and a chunk that is loaded early may need them ahead of their place. Branches
  // each have their own, which become one.
  Value constant_data;
  std::vector<Value> tables(metadata_.arguments.size());
  for (Id id = 0; id < function_.size(); ++id) {
    const TargetOp op = forms_.needed_lanes(id) ? target_op(function_[id]) : TargetOp::none;
    if (op != TargetOp::table_address && op != TargetOp::constant_data) continue;
    const auto table = details<ArgumentOp>(function_[id]);
    b.set_location(function_[id].loc);
    if (op == TargetOp::constant_data) {
      if (!constant_data.present()) constant_data = constant_data_descriptor();
      define(function_.ref(id), constant_data);
    } else if (const Argument* low = metadata_.find_argument(table.kind, table.index)) {
      Value& address = tables[size_t(low - metadata_.arguments.data())];
      if (!address.present())
        address = join(argument(table.kind, table.index), Value::constant(table_address_high));
      define(function_.ref(id), address);
    }
  }
  for (; position_ < function_.size(); ++position_) {
    if (!forms_.needed_lanes(position_)) continue;
    chunks_.advance(position_);
    select(position_);
  }
  return b.finish();
}

void Selector::select(Id id) {
  const Inst& inst = function_[id];
  const TargetOp op = target_op(inst);
  if (op != TargetOp::store && !has(inst.op, ir::property::pure)) flush_stores();
  b.set_location(inst.loc);
  if (has(inst.op, ir::property::control)) return select_control(id);
  if (stores_must_wait_ && writes_buffers(inst)) {
    b.fence(false);
    stores_must_wait_ = !region_marks_.empty();
  }
  if (scalar_work_[id] >= least_scalar_work) prefer_scalar_unit(id);
  if (op == TargetOp::image) return select_image(id);
  if (forms_[id].op != FormOp::none) return select_form(id);
  const Refs operands = function_.operands(inst);
  const Value result =
      op == TargetOp::none ? select_plain(inst, operands) : select_target(id, inst, operands);
  if (!result.present()) return;
  const unsigned lanes = inst.type.lanes();
  for (unsigned lane = 0; lane < lanes; ++lane)
    define(function_.ref(id)[lane], lanes == 1 ? result : result.dword(lane));
}

Value Selector::select_plain(const Inst& inst, Refs operands) {
  switch (inst.op) {
    case Op::select:
      if (inst.type.is_bool()) {
        const Value condition = mask(operands[0]);
        const Value if_true = mask_logic(Op::band, condition, mask(operands[1]));
        return mask_logic(Op::bor, if_true, mask_logic(Op::band, condition.negated(), mask(operands[2])));
      } else {
        const Value if_true = value(operands[1]), if_false = value(operands[2]);
        if (if_true.halves <= 2) return choose(operands[0], if_true, if_false);
        return each_dword(
            if_true, [&](unsigned i) { return choose(operands[0], if_true.dword(i), if_false.dword(i)); });
      }
    case Op::bnot: return value(operands[0]).negated();
    case Op::band:
    case Op::bor:
    case Op::bxor: return logic(inst.op, operands[0], operands[1]);
    case Op::ieq:
    case Op::ine:
    case Op::ilt:
    case Op::ile:
    case Op::ult:
    case Op::ule: return compare_integers(inst.op, operands, false);
    case Op::bitcast: return value(operands[0]);
    case Op::low_half: return value(operands[0]).dword(0);
    case Op::high_half: return value(operands[0]).dword(1);
    case Op::join_halves: {
      const Value low = value(operands[0]);
      return join(low, value(operands[1]));
    }
    case Op::sext:
    case Op::zext:
    case Op::itrunc:
    case Op::inarrow:
    case Op::iwiden:
    case Op::uwiden: return resize(inst, operands[0]);
    case Op::i2f:
    case Op::u2f: return integer_to_float(inst, operands[0]);
    case Op::discard: b.discard(value(operands[0])); return {};
    case Op::demote: b.demote(value(operands[0])); return {};
    case Op::is_helper: return b.live_lanes().negated();
    default: break;
  }
  const Value result = Forms::takes_modifiers(inst) ? float_conversion(inst, operands[0])
                       : inst.type.is_int()         ? integer(inst, operands)
                                                    : Value();
  if (!result.present())
    throw CompileError(inst.loc, fmt::format("internal error: no gfx1030 instruction for '{}' on {}",
                                             name_of(inst.op), name_of(inst.type.scalar())));
  return result;
}

Value Selector::select_target(Id id, const Inst& inst, Refs operands) {
  switch (target_op(inst)) {
    case TargetOp::instruction: return hardware_instruction(inst, operands);
    case TargetOp::argument: return argument(details<ArgumentOp>(inst).kind, details<ArgumentOp>(inst).index);
    case TargetOp::table_address:
    case TargetOp::constant_data: return {};
    case TargetOp::load: select_load(id); return {};
    case TargetOp::store: select_store(id); return {};
    // Shaders rely on barrier() for buffers too, whatever storage it names.
    case TargetOp::fence: b.fence(inst.aux != 0 || metadata_.writes_memory); return {};
    case TargetOp::atomic: return select_atomic(id);
    case TargetOp::descriptor_word:
      return with_descriptors(operands, [&] { return value(operands[0]).dword(inst.aux); });
    case TargetOp::interpolate: return interpolate(inst, operands);
    case TargetOp::export_: select_export(inst, operands); return {};
    default: return across_lanes(inst, operands);
  }
}

void Selector::define(Ref lane, Value value) {
  Held& held = held_[slot_of(lane)];
  (is_half(lane) ? held.half : held.full) = value;
}

void Selector::remember(Ref lane, Value Held::* representation, Value value) {
  Held& held = held_[slot_of(lane)];
  if (!region_marks_.empty()) replaced_.emplace_back(slot_of(lane), held);
  held.*representation = value;
}

void Selector::forget_since(size_t mark) {
  for (; replaced_.size() > mark; replaced_.pop_back())
    held_[replaced_.back().first] = replaced_.back().second;
}

std::optional<uint64_t> Selector::constant_bits(Ref operand) const {
  if (!operand.is_constant()) return {};
  return shader_.constants.bits(operand);
}

/// The operands of an `op` instruction that only this reads; empty for anything else.
ir::Refs Selector::foldable(Ref operand, Op op) const {
  return forms_.has_one_use(operand) && function_.is(operand, op) ? function_.operands(operand.id()) : Refs();
}

/// `as_half` rounds a 32-bit float.
Value Selector::constant(Ref constant, bool as_half) {
  const Scalar type = shader_.constants.scalar(constant);
  const uint64_t bits = shader_.constants.bits(constant);
  if (type == Scalar::bool_) return b.mask_constant(bits != 0);
  const unsigned halves = as_half ? 1 : (ir::bit_width(type) + 15) / 16;
  if (shader_.constants.is_undefined(constant)) return Value::undefined(halves);
  if (as_half && type == Scalar::f32)
    return Value::constant16(uint16_t(ir::float_to_bits(ir::bits_to_float(bits, type), Scalar::f16)));
  return halves == 1   ? Value::constant16(uint16_t(bits))
         : halves == 2 ? Value::constant(uint32_t(bits))
                       : b.constant64(bits);
}

/// In the width that it has without a conversion.
Value Selector::defined(Ref lane) {
  if (lane.is_constant()) return constant(lane);
  const Held& held = held_[slot_of(lane)];
  const Value value = is_half(lane) ? held.half : held.full;
  return value.present() ? value : scalar_word(lane.id());
}

Value Selector::full(Ref lane) {
  if (!is_half(lane)) return defined(lane);
  if (!held_[slot_of(lane)].full.present())
    remember(lane, &Held::full, b.emit(Opcode::v_cvt_f32_f16, {defined(lane)}));
  return held_[slot_of(lane)].full;
}

Value Selector::half(Ref lane) {
  if (lane.is_constant()) return constant(lane, true);
  const Held& held = held_[slot_of(lane)];
  if (held.half.present()) return held.half;
  // If its mate will be narrowed too, one instruction does both.
  const auto [mate, is_high] = widths_.pairs.mates[slot_of(lane)];
  if (mate && mate != lane && !is_half(mate) && widths_.read_as_half[slot_of(mate)] &&
      !held_[slot_of(mate)].half.present() && held_[slot_of(mate)].full.present() &&
      forms_.block_of(mate.id()) == forms_.block_of(lane.id()))
    return (is_high ? ordered_pair(mate, lane) : ordered_pair(lane, mate)).half(is_high);
  remember(lane, &Held::half, b.emit(Opcode::v_cvt_f16_f32, {defined(lane)}));
  return held.half;
}

/// A register with the two in its halves. Either may be absent. v_cvt_pkrtz rounds toward zero, which is
/// within what mediump promises.
Value Selector::ordered_pair(Ref low, Ref high) {
  const auto is_wide = [&](Ref lane) { return lane.is_value() && !held_[slot_of(lane)].half.present(); };
  const auto is_narrow = [&](Ref lane) { return lane.is_value() && !is_wide(lane); };
  const bool converts = (is_wide(low) || is_wide(high)) && !is_narrow(low) && !is_narrow(high);
  const auto part = [&](Ref lane) {
    if (!lane) return Value::undefined(converts ? 2 : 1);
    if (!converts) return half(lane);
    if (lane.is_value()) return defined(lane);
    return Value::constant(std::bit_cast<uint32_t>(float(ir::bits_to_float(half(lane).id, Scalar::f16))));
  };
  const Value parts[] = {part(low), part(high)};
  if (!parts[0].is_temp() && !parts[1].is_temp() && !converts)
    return Value::constant(parts[0].id | parts[1].id << 16);
  const Value both = converts ? b.emit(Opcode::v_cvt_pkrtz_f16_f32, parts)
                              : b.vector(are_scalar(parts[0], parts[1]) ? Kind::sgpr : Kind::vgpr, parts);
  for (unsigned index = 0; index < 2; ++index) {
    const Ref lane = index ? high : low;
    if (lane.is_value() && (converts || widths_.pairs.are_mates(low, high)))
      remember(lane, &Held::half, both.half(index));
  }
  return both;
}

/// For a packed instruction, which can also repeat or exchange halves.
Value Selector::pair(Ref low, Ref high) {
  if (low == high) return half(low);
  const bool is_reversed = widths_.pairs.are_mates(low, high) && widths_.pairs.mates[slot_of(low)].is_high;
  return is_reversed ? ordered_pair(high, low).swapped() : ordered_pair(low, high);
}

/// One lane of an operand, in the operand's type.
Value Selector::value(Ref operand, unsigned lane) {
  if (!operand) return {};
  const Ref source = forms_.lane_of(operand, lane);
  return type_of(operand).scalar() == Scalar::f32 ? full(source) : defined(source);
}

Value Selector::join(Value low, Value high) {
  const bool is_whole_wave = low.kind == Kind::wave_vgpr || high.kind == Kind::wave_vgpr;
  return b.vector(is_whole_wave           ? Kind::wave_vgpr
                  : are_scalar(low, high) ? Kind::sgpr
                                          : Kind::vgpr,
                  {low, high});
}

machine::Program select_instructions(const ir::Shader& shader, const Options& options,
                                     size_t constant_data_bytes, Metadata& metadata) {
  // The rest is for arguments, lane masks and scalar arithmetic.
  constexpr unsigned other_sgprs = 26, least_budget = 16;
  const unsigned sgpr_budget = std::max(options.machine.sgpr_limit, other_sgprs + least_budget) - other_sgprs;
  const ir::Function& function = shader.entry();
  const Divergence divergence(shader);
  Forms forms(shader);
  const Widths widths = choose_widths(shader, forms);
  assign_arguments(function, forms, metadata);
  const LoadPlan loads = plan_loads(function, forms, divergence, metadata, sgpr_budget);
  return Selector(shader, forms, widths, divergence, loads, ChunkCache(loads, sgpr_budget),
                  constant_data_bytes, metadata)
      .run();
}

}  // namespace mezzo::rdna2
