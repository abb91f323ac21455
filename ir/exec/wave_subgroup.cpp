// Subgroup operations. A subgroup is a wave. Helper lanes take part in quad operations and in no others.
#include <cmath>

#include "ir/evaluate.h"
#include "ir/exec/wave.h"
#include "ir/immediates.h"

namespace mezzo::exec {

using namespace ir;

namespace {

struct Combination {
  Op op;
  uint64_t identity;
};

Combination combination(Reduction reduction, Scalar scalar) {
  const uint64_t ones = bit_mask(scalar);
  switch (reduction) {
    case Reduction::iadd: return {Op::iadd, 0};
    case Reduction::imul: return {Op::imul, 1};
    case Reduction::imin: return {Op::imin, ones >> 1};
    case Reduction::umin: return {Op::umin, ones};
    case Reduction::imax: return {Op::imax, (ones >> 1) + 1};
    case Reduction::umax: return {Op::umax, 0};
    case Reduction::iand: return {Op::iand, ones};
    case Reduction::ior: return {Op::ior, 0};
    case Reduction::ixor: return {Op::ixor, 0};
    case Reduction::fadd: return {Op::fadd, 0};
    case Reduction::fmul: return {Op::fmul, float_to_bits(1, scalar)};
    case Reduction::fmin: return {Op::fmin, float_to_bits(INFINITY, scalar)};
    case Reduction::fmax: return {Op::fmax, float_to_bits(-INFINITY, scalar)};
    case Reduction::band: return {Op::band, 1};
    case Reduction::bor: return {Op::bor, 0};
    case Reduction::bxor: break;
  }
  return {Op::bxor, 0};
}

}  // namespace

void Wave::subgroup() {
  const Op op = inst_->op;
  const LaneMask members = has(op, property::reads_quad) ? active_ : active_ & ~helpers_;
  for (unsigned lane : Lanes{active_}) {
    Value result{inst_->type, true};
    if (op >= Op::subgroup_inverse_ballot && op <= Op::ballot_find_msb)
      result = read_ballot(lane);
    else if (members != 0 && op <= Op::subgroup_ballot)
      result = vote(members, lane);
    else if (members != 0)
      result = info(op).immediate == Immediate::reduction ? reduce(members, lane) : shuffle(members, lane);
    result.undefined |= !(members >> lane & 1);
    set(lane, result);
  }
}

Value Wave::vote(LaneMask members, unsigned lane) const {
  const auto answer = [&](bool yes) { return Value{inst_->type, false, {yes}}; };
  const unsigned first = *Lanes{members};
  if (inst_->op == Op::subgroup_elect) return answer(lane == first);
  if (inst_->op == Op::subgroup_all_equal) {
    const Value common = operand(0, first);
    for (unsigned other : Lanes{members}) {
      const Value value = operand(0, other);
      for (unsigned component = 0; component < value.type.lanes(); ++component)
        if (value.type.is_float() ? value.as_float(component) != common.as_float(component)
                                  : value.bits[component] != common.bits[component])
          return answer(false);
    }
    return answer(true);
  }
  const LaneMask ballot = lanes_where(operands_[0]) & members;
  if (inst_->op == Op::subgroup_ballot) return {inst_->type, false, {uint32_t(ballot), ballot >> 32}};
  return answer(inst_->op == Op::subgroup_all ? ballot == members : ballot != 0);
}

Value Wave::read_ballot(unsigned lane) const {
  const Value words = operand(0, lane);
  const LaneMask ballot = (words.bits[0] | words.bits[1] << 32) & lanes_below(launch_.job.wave_size);
  const auto number = [&](uint64_t bits, bool undefined = false) {
    return Value{inst_->type, undefined, {uint32_t(bits)}};
  };
  switch (inst_->op) {
    case Op::subgroup_inverse_ballot: return number(ballot >> lane & 1);
    case Op::ballot_bit_extract: {
      const uint64_t index = operand(1, lane).bits[0];
      return number(ballot >> index % 64 & 1, index >= launch_.job.wave_size);
    }
    case Op::ballot_bit_count: return number(std::popcount(ballot));
    case Op::ballot_inclusive_count: return number(std::popcount(ballot & lanes_below(lane + 1)));
    case Op::ballot_exclusive_count: return number(std::popcount(ballot & lanes_below(lane)));
    default: return ballot ? number(*Lanes{ballot, inst_->op == Op::ballot_find_msb}) : number(~0u, true);
  }
}

Value Wave::shuffle(LaneMask members, unsigned lane) const {
  const uint64_t amount = operands_.size() > 1 ? operand(1, lane).bits[0] : 0;
  uint64_t source = amount;
  switch (inst_->op) {
    case Op::subgroup_broadcast_first: source = *Lanes{members}; break;
    case Op::subgroup_shuffle_xor: source = lane ^ amount; break;
    case Op::subgroup_shuffle_up: source = lane - amount; break;
    case Op::subgroup_shuffle_down: source = lane + amount; break;
    case Op::quad_broadcast: source = (lane & ~3u) | (amount & 3); break;
    case Op::quad_swap: source = lane ^ (inst_->imm + 1); break;
    default: break;
  }
  return source < 64 && (members >> source & 1) ? operand(0, unsigned(source)) : Value{inst_->type, true};
}

Value Wave::reduce(LaneMask members, unsigned lane) const {
  if (inst_->op != Op::subgroup_reduce)
    members &= lanes_below(inst_->op == Op::subgroup_inclusive ? lane + 1 : lane);
  else if (const uint32_t cluster = inst_->aux)
    members &= lanes_below(cluster) << lane / cluster * cluster;
  const auto [op, identity] = combination(Reduction(inst_->imm), inst_->type.scalar());
  Value total = Value::splat(inst_->type, identity);
  for (unsigned other : Lanes{members, launch_.options.contrary})
    total = evaluate(op, inst_->type, std::array{total, operand(0, other)});
  return total;
}

}  // namespace mezzo::exec
