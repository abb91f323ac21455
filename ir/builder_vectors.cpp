// What the builder does about lanes: swizzles replace moves, and work on equal lanes is done once.
#include <algorithm>

#include "ir/bit_reversal.h"
#include "ir/builder.h"

namespace mezzo::ir {
namespace {

// The lanes as one operand, if they share a source.
Ref single_source(Refs lanes) {
  Ref joined = lanes[0];
  for (Ref lane : lanes.subspan(1)) {
    if (!lane.same_source(joined)) return {};
    joined = joined.followed_by(lane);
  }
  return joined;
}

}  // namespace

Ref Builder::forward(Ref operand) {
  if (!operand) return operand;
  if (operand.is_constant()) return shader_.constants.canonical(operand);
  const Note& note = notes_[operand.id()];
  if (note.known && region_is_open_[note.known_in_region]) return note.known.splat(operand.lanes());
  if (function_[operand.id()].op != Op::vec || shader_.folding == Folding::none) return operand;

  const Refs all_lanes = function_.operands(operand.id());
  Ref lanes[4];
  for (unsigned lane = 0; lane < operand.lanes(); ++lane) lanes[lane] = all_lanes[operand.source_lane(lane)];
  const Refs picked(lanes, operand.lanes());
  if (const Ref joined = single_source(picked)) return canonical(joined);
  const Ref folded = fold_constants({.op = Op::vec, .type = type_of(operand)}, picked);
  return folded ? folded : operand;
}

Ref Builder::vec(Refs parts) {
  if (parts.size() == 1) return parts[0];
  Ref lanes[4];
  unsigned count = 0;
  for (Ref part : parts)
    for (unsigned lane = 0; lane < part.lanes(); ++lane) {
      assert(count < 4);
      lanes[count++] = part[lane];
    }
  return op(Op::vec, type_of(parts[0]).with_lanes(count), Refs(lanes, count));
}

Ref Builder::merge_lanes(Ref old, Ref update, unsigned mask) {
  const unsigned all = (1u << old.lanes()) - 1;
  if ((mask & all) == all) return update;
  Ref lanes[4];
  for (unsigned lane = 0; lane < old.lanes(); ++lane)
    lanes[lane] = mask >> lane & 1 ? update[lane] : old[lane];
  return vec(Refs(lanes, old.lanes()));
}

Ref Builder::simplify_vec(const Inst& inst, std::span<Ref> lanes) {
  // Any value will do for an undefined lane, so it need not stand in the way of a plain swizzle.
  const auto is_defined = [&](Ref lane) { return !shader_.constants.is_undefined(lane); };
  const auto defined = std::ranges::find_if(lanes, is_defined);
  if (defined == lanes.end()) return undefined(inst.type);
  Ref filled[4];
  for (size_t i = 0; i < lanes.size(); ++i) filled[i] = is_defined(lanes[i]) ? lanes[i] : *defined;
  return single_source(Refs(filled, lanes.size()));
}

Ref Builder::simplify_structure(const Inst& inst, std::span<Ref> operands) {
  switch (inst.op) {
    case Op::vec: return simplify_vec(inst, operands);
    case Op::extract_dynamic:
    case Op::insert_dynamic: {
      if (!operands.back().is_constant()) return {};
      const uint64_t lane = shader_.constants.bits(operands.back());
      const bool in_range = lane < operands[0].lanes();
      if (inst.op == Op::extract_dynamic) return operands[0][in_range ? unsigned(lane) : 0];
      return merge_lanes(operands[0], operands[1].splat(operands[0].lanes()), in_range ? 1u << lane : 0);
    }
    case Op::ior:
      if (inst.type != Scalar::i32 || inst.is(flag::mediump)) break;
      if (const Ref source = reversed_by(shader_, function_, operands[0], operands[1]))
        return bit_reverse(source);
      break;
    case Op::any:
    case Op::all: return operands[0].is_splat() ? operands[0][0] : Ref();
    case Op::select:
      if (shader_.constants.is_undefined(operands[1])) return operands[2];
      if (shader_.constants.is_undefined(operands[2])) return operands[1];
      if (operands[0].is_constant()) {
        unsigned mask = 0;
        for (unsigned lane = 0; lane < inst.type.lanes(); ++lane)
          mask |= unsigned(shader_.constants.bits(operands[0], lane)) << lane;
        return mask ? merge_lanes(operands[2], operands[1], mask) : operands[2];
      }
      break;
    default: break;
  }
  if (inst.type.lanes() == 1 || !has(inst.op, property::lanewise) ||
      !std::ranges::all_of(operands, &Ref::is_splat))
    return {};
  Inst scalar = inst;
  scalar.type = inst.type.with_lanes(1);
  for (Ref& operand : operands) operand = operand[0];
  return emit(scalar, operands).splat(inst.type.lanes());
}

}  // namespace mezzo::ir
