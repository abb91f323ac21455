// Subgroup operations, reduced to ballots, moves of 32-bit words between lanes, and scans of 32 or 64 bits.
#include "backend/rdna2/legalize/legalizer.h"

namespace mezzo::rdna2 {

using namespace ir;

namespace {

Ref from_words(Math& m, Ref words, Scalar type) {
  if (type == Scalar::bool_) return m.ine(words, 0);
  if (words.lanes() == 2) return m.join(words[0], words[1], type);
  return m.convert(Op::bitcast, type, m.resize(words, bit_width(type), false));
}

/// On integers that are 0 or 1.
Reduction on_words(Reduction reduction) {
  switch (reduction) {
    case Reduction::band: return Reduction::iand;
    case Reduction::bor: return Reduction::ior;
    case Reduction::bxor: return Reduction::ixor;
    default: return reduction;
  }
}

}  // namespace

/// The bits of a scalar, as one or two i32 lanes.
Ref Legalizer::to_words(Ref scalar) {
  const ValueType type = b.type_of(scalar);
  if (type.is_bool()) return m.select(scalar, 1, b.i32(0));
  if (type.width() == 64) return b.vec({m.low_half(scalar), m.high_half(scalar)});
  return m.resize(m.convert(Op::bitcast, int_of_width(type.width()), scalar), 32, false);
}

Ref Legalizer::lane_index() {
  const Ref all = b.integer(int_of_width(options_.wave_size), -1);
  return emit_target(b, Op::target_compute, Scalar::i32, TargetOp::lanes_below, {all});
}

/// An integer with a bit for each lane of the wave.
Ref Legalizer::ballot(Ref condition) {
  return emit_target(b, Op::target_read, int_of_width(options_.wave_size), TargetOp::ballot, {condition});
}

Ref Legalizer::ballot_query(Op op, Ref words, Ref index) {
  const Ref mask = options_.wave_size == 64 ? m.join(words[0], words[1]) : words[0];
  const auto bit = [&](Ref position) { return m.iand(m.resize(m.ushr(mask, position), 32, false), 1); };
  const auto count_below = [&] {
    return emit_target(b, Op::target_compute, Scalar::i32, TargetOp::lanes_below, {mask});
  };
  switch (op) {
    case Op::subgroup_inverse_ballot: return m.ine(bit(lane_index()), 0);
    case Op::ballot_bit_extract: return m.ine(bit(index), 0);
    case Op::ballot_bit_count: return m.bit_count(mask);
    case Op::ballot_exclusive_count: return count_below();
    case Op::ballot_inclusive_count: {
      const Ref below = count_below();
      return m.iadd(below, bit(lane_index()));
    }
    case Op::ballot_find_lsb: return m.find_lsb(mask);
    default: return m.ufind_msb(mask);
  }
}

Ref Legalizer::move_across_lanes(const Inst& inst, Ref word, Ref index) {
  const auto permute = [&](int pattern) {
    return emit_target(b, Op::target_compute, Scalar::i32, TargetOp::quad_permute, {word}, pattern);
  };
  const auto from_lane = [&](int lane) { return permute(dpp::quad_permute(lane, lane, lane, lane)); };
  const auto exchanged = [&](int flip) {
    return permute(dpp::quad_permute(flip, 1 ^ flip, 2 ^ flip, 3 ^ flip));
  };
  const auto shuffle = [&](Ref source, bool is_near = false) {
    return emit_target(b, Op::target_read, Scalar::i32, TargetOp::shuffle, {word, source}, is_near);
  };
  switch (inst.op) {
    case Op::subgroup_broadcast:
      return emit_target(b, Op::target_read, Scalar::i32, TargetOp::read_lane, {word, index});
    case Op::subgroup_shuffle: return shuffle(index);
    case Op::subgroup_shuffle_xor: {
      const bool is_near = index.is_constant() && b.value_of(index).bits[0] < 32;
      return shuffle(m.ixor(lane_index(), index), is_near);
    }
    case Op::subgroup_shuffle_up: return shuffle(m.isub(lane_index(), index));
    case Op::subgroup_shuffle_down: return shuffle(m.iadd(lane_index(), index));
    case Op::quad_swap: return exchanged(int(inst.imm) + 1);
    case Op::quad_broadcast: {
      Ref result = from_lane(0);
      for (int lane = 1; lane < 4; ++lane) {
        const Ref candidate = from_lane(lane);
        result = m.select(m.ieq(index, lane), candidate, result);
      }
      return result;
    }
    default: return emit_target(b, Op::target_read, Scalar::i32, TargetOp::read_first_lane, {word});
  }
}

Ref Legalizer::scan(const Inst& inst, Ref value) {
  const ValueType type = b.type_of(value);
  const Reduction reduction = on_words(Reduction(inst.imm));
  const bool is_signed = reduction == Reduction::imin || reduction == Reduction::imax;
  const Ref wide = type.width() >= 32 ? value
                   : type.is_bool()   ? to_words(value)
                   : type.is_float()  ? m.convert(Op::f2f, Scalar::f32, value)
                                      : m.resize(value, 32, is_signed);
  const bool is_clustered = inst.op == Op::subgroup_reduce && inst.aux != 0 && inst.aux < options_.wave_size;
  const ScanOp details{.reduction = reduction,
                       .kind = is_clustered                        ? ScanOp::clustered
                               : inst.op == Op::subgroup_reduce    ? ScanOp::total
                               : inst.op == Op::subgroup_inclusive ? ScanOp::inclusive
                                                                   : ScanOp::exclusive,
                       .cluster = uint8_t(is_clustered ? inst.aux : options_.wave_size)};
  const Ref result = emit_target(b, Op::target_read, b.type_of(wide), details, {&wide, 1});
  if (type.width() >= 32) return result;
  if (type.is_float()) return m.convert(Op::f2f, type.scalar(), result);
  // The first lane of an exclusive scan must get the narrow type's extreme, not the low bits of a wider one.
  const auto most = int(bit_mask(type.scalar()) / 2);
  return from_words(m, is_signed ? m.iclamp(result, ~most, most) : result, type.scalar());
}

Ref Legalizer::subgroup(const Inst& inst, Refs operands) {
  const Math::FullPrecision full(m);
  const Ref value = optional_operand(operands, 0), index = b.canonical(optional_operand(operands, 1));
  const auto all = [&](Ref condition) { return m.ieq(ballot(m.bnot(condition)), 0); };
  const auto moved = [&](Ref vector) {
    return m.each_lane(vector.lanes(), [&](unsigned lane) {
      const Ref words = to_words(vector[lane]);
      return from_words(
          m,
          m.each_lane(words.lanes(),
                      [&](unsigned word) { return move_across_lanes(inst, words[word], index); }),
          m.scalar_of(vector));
    });
  };
  if (inst.op >= Op::subgroup_inverse_ballot && inst.op <= Op::ballot_find_msb)
    return ballot_query(inst.op, value, index);
  switch (inst.op) {
    case Op::subgroup_elect:
      return m.ieq(
          emit_target(b, Op::target_compute, Scalar::i32, TargetOp::lanes_below, {ballot(b.boolean(true))}),
          0);
    case Op::subgroup_all: return all(value);
    case Op::subgroup_any: return m.ine(ballot(value), 0);
    case Op::subgroup_all_equal: {
      const Ref first = moved(value);
      const ValueType type = b.type_of(value);
      const Ref equal = type.is_bool() ? m.bnot(m.bxor(value, first))
                                       : m.op(type.is_float() ? Op::feq : Op::ieq, {value, first});
      return all(m.apply(Op::all, Scalar::bool_, {&equal, 1}));
    }
    case Op::subgroup_ballot: {
      const Ref words = to_words(ballot(value));
      return b.vec({words, b.zero({Scalar::i32, 4 - words.lanes()})});
    }
    case Op::subgroup_reduce:
    case Op::subgroup_inclusive:
    case Op::subgroup_exclusive:
      return m.each_lane(value.lanes(), [&](unsigned lane) { return scan(inst, value[lane]); });
    default: return moved(value);
  }
}

}  // namespace mezzo::rdna2
