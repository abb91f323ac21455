// Conversions that take more than one instruction, and the packing functions. The hardware converts between
// f32 and f16 or f64, between i32 and f32 or f64, and between i16 and f16.
#include <cmath>

#include "backend/rdna2/legalize/math.h"

namespace mezzo::rdna2 {

using namespace ir;

namespace {

/// Rounds to odd on the way through f32, so that the second rounding gives what a single one would.
Ref double_to_half(Math& m, Ref value) {
  const Ref single = m.convert(Op::f2f, Scalar::f32, value);
  const Ref back = m.fabs(m.convert(Op::f2f, Scalar::f64, single)), magnitude = m.fabs(value);
  const Ref bits = m.convert(Op::bitcast, Scalar::i32, single);
  const Ref rounded_up = m.flt(magnitude, back), rounded_down = m.flt(back, magnitude);
  const Ref truncated = m.select(rounded_up, m.isub(bits, 1), bits);
  const Ref sticky = m.ior(truncated, m.select(m.bor(rounded_up, rounded_down), 1, m.b.i32(0)));
  return m.convert(Op::f2f, Scalar::f16, m.convert(Op::bitcast, Scalar::f32, sticky));
}

Ref wide_integer_to_float(Math& m, Op op, Scalar to, Ref value) {
  Ref low = m.low_half(value);
  const Ref high = m.high_half(value);
  if (to != Scalar::f64) {
    // Past 53 bits the double would round. Folding the lowest bits into one keeps it exact.
    const Ref is_large = m.ule(1 << 21, op == Op::i2f ? m.iabs(high) : high);
    const Ref folded = m.iand(m.ior(low, m.iadd(m.iand(low, 0x7ff), 0x7ff)), ~0x7ff);
    low = m.select(is_large, folded, low);
  }
  const Ref upper = m.convert(op, Scalar::f64, high);
  return m.convert(Op::f2f, to, m.ffma(upper, 0x1p32, m.convert(Op::u2f, Scalar::f64, low)));
}

/// Both halves saturate, and so does the whole.
Ref float_to_wide_integer(Math& m, Op op, Ref value) {
  const Ref whole = m.ftrunc(m.convert(Op::f2f, Scalar::f64, value));
  const Ref high = m.convert(op, Scalar::i32, m.ffloor(m.fmul(whole, 0x1p-32)));
  const Ref upper = m.convert(op == Op::f2i ? Op::i2f : Op::u2f, Scalar::f64, high);
  return m.join(m.convert(Op::f2u, Scalar::i32, m.ffma(upper, -0x1p32, whole)), high);
}

Ref integer_to_float(Math& m, Op op, Scalar to, Ref value) {
  const unsigned from = m.width_of(value);
  if (from == 64) return wide_integer_to_float(m, op, to, value);
  if (to == Scalar::f16 ? from == 16 : from == 32) return {};
  const Ref word = m.resize(value, 32, op == Op::i2f);
  return m.convert(Op::f2f, to, m.convert(op, to == Scalar::f16 ? Scalar::f32 : to, word));
}

/// A truncated word is extended again by a mask, which the rules may find needless.
Ref zero_extended(Math& m, Scalar to, Ref value) {
  if (to != Scalar::i32 || !m.b.function().is(value, Op::itrunc)) return {};
  const Ref word = m.b.function().operands(value.id())[0];
  return m.scalar_of(word) == to ? m.iand(word, (1u << m.width_of(value)) - 1) : Ref();
}

Ref float_to_integer(Math& m, Op op, Scalar to, Ref value) {
  const bool from_half = m.scalar_of(value) == Scalar::f16;
  if (to == Scalar::i64) return float_to_wide_integer(m, op, value);
  if (op == Op::f2i && to == Scalar::i32 && m.scalar_of(value) == Scalar::f32 &&
      m.b.function().is(value, Op::ffloor))
    return emit_instruction(m.b, Opcode::v_cvt_flr_i32_f32, to, {m.b.function().operands(value.id())[0]});
  if (to == (from_half ? Scalar::i16 : Scalar::i32)) return {};
  const Ref word = m.convert(op, Scalar::i32, from_half ? m.convert(Op::f2f, Scalar::f32, value) : value);
  if (to == Scalar::i32) return word;
  const auto most = int(bit_mask(to));
  return m.resize(op == Op::f2i ? m.iclamp(word, ~(most / 2), most / 2) : m.umin(word, most), bit_width(to),
                  false);
}

Ref repack(Math& m, ValueType type, Ref value) {
  const unsigned from = m.width_of(value), to = type.width();
  const Ref bits = m.convert(Op::bitcast, int_of_width(from), value);
  const auto split = [&](unsigned lane) {
    Ref source = bits[lane * to / from];
    if (from == 64) source = lane * to % 64 < 32 ? m.low_half(source) : m.high_half(source);
    return m.resize(m.ushr(source, lane * to % from % 32), to, false);
  };
  // The 32 bits, or all if fewer, that start at bit `first` of the vector.
  const auto gather = [&](unsigned first) {
    Ref word = m.b.i32(0);
    for (unsigned bit = 0; bit < std::min(to, 32u); bit += from)
      word = m.ior(word, m.ishl(m.resize(bits[(first + bit) / from], 32, false), bit));
    return word;
  };
  const auto merge = [&](unsigned lane) {
    const Ref low = gather(lane * to);
    return to == 64 ? m.join(low, gather(lane * to + 32)) : m.resize(low, to, false);
  };
  const Ref packed = from == to  ? bits
                     : from > to ? m.each_lane(type.lanes(), split)
                                 : m.each_lane(type.lanes(), merge);
  return m.convert(Op::bitcast, type.scalar(), packed);
}

Ref pack_bytes(Math& m, Ref value, bool is_signed) {
  const Ref scaled = is_signed ? m.fmul(m.fclamp(value, -1.0, 1.0), 127.0) : m.fmul(m.fsat(value), 255.0);
  const Ref whole = m.fround(scaled);
  if (is_signed) return repack(m, Scalar::i32, m.resize(m.convert(Op::f2i, Scalar::i32, whole), 8, false));
  Ref word = m.b.i32(0);
  for (unsigned lane = 0; lane < 4; ++lane)
    word = emit_instruction(m.b, Opcode::v_cvt_pk_u8_f32, Scalar::i32, {whole[lane], m.b.i32(lane), word});
  return word;
}

Ref unpack_normalized(Math& m, Ref word, unsigned lanes, bool is_signed) {
  const unsigned width = 32 / lanes;
  const Ref fields = m.each_lane(lanes, [&](unsigned lane) {
    if (is_signed) return m.ibitfield_extract(word, lane * width, width);
    return m.iand(m.ushr(word, lane * width), (1u << width) - 1);
  });
  const Ref numbers = m.convert(is_signed ? Op::i2f : Op::u2f, Scalar::f32, fields);
  const Ref scaled = m.fmul(numbers, 1.0 / ((1u << (width - is_signed)) - 1));
  return is_signed ? m.fmax(scaled, -1.0) : scaled;
}

}  // namespace

Ref expand_conversion(Math& m, Op op, Scalar to, Ref value) {
  const Scalar from = m.scalar_of(value);
  if (from == to) return value;
  switch (op) {
    case Op::f2f:
      if (from == Scalar::f32 || to == Scalar::f32) return {};
      return to == Scalar::f16 ? double_to_half(m, value)
                               : m.convert(op, to, m.convert(op, Scalar::f32, value));
    case Op::i2f:
    case Op::u2f: return integer_to_float(m, op, to, value);
    case Op::f2i:
    case Op::f2u: return float_to_integer(m, op, to, value);
    case Op::itrunc: return from == Scalar::i64 ? m.resize(m.low_half(value), bit_width(to), false) : Ref();
    default: {
      if (to != Scalar::i64) return op == Op::zext ? zero_extended(m, to, value) : Ref();
      const Ref low = m.resize(value, 32, op == Op::sext);
      return m.join(low, op == Op::sext ? m.ishr(low, 31) : m.b.i32(0));
    }
  }
}

Ref expand_packing(Math& m, Op op, ValueType type, Ref value) {
  const Math::FullPrecision full(m);
  const auto pack_pair = [&](Opcode opcode) {
    return emit_instruction(m.b, opcode, Scalar::i32, {value[0], value[1]});
  };
  switch (op) {
    case Op::pack_half2x16: {
      const Ref halves = m.convert(Op::f2f, Scalar::f16, value);
      return emit_instruction(m.b, Opcode::v_pack_b32_f16, Scalar::i32, {halves[0], halves[1]});
    }
    case Op::unpack_half2x16: return m.convert(Op::f2f, Scalar::f32, repack(m, {Scalar::f16, 2}, value));
    case Op::pack_unorm2x16: return pack_pair(Opcode::v_cvt_pknorm_u16_f32);
    case Op::pack_snorm2x16: return pack_pair(Opcode::v_cvt_pknorm_i16_f32);
    case Op::pack_unorm4x8:
    case Op::pack_snorm4x8: return pack_bytes(m, value, op == Op::pack_snorm4x8);
    case Op::unpack_unorm2x16:
    case Op::unpack_unorm4x8: return unpack_normalized(m, value, type.lanes(), false);
    case Op::unpack_snorm2x16:
    case Op::unpack_snorm4x8: return unpack_normalized(m, value, type.lanes(), true);
    default: assert(op == Op::repack); return repack(m, type, value);
  }
}

}  // namespace mezzo::rdna2
