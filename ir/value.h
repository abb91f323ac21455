// The types of SSA values, references to values, and the bits of a known value.
#pragma once

#include <array>
#include <cassert>
#include <cstdint>
#include <span>

#include "ir/named_enum.h"
#include "ir/small_vector.h"

namespace mezzo::ir {

/// Integers are signless. `ptr` is the type of a deref; `none` that of an instruction with no result.
MEZZO_NAMED_ENUM(Scalar, none, bool_, i8, i16, i32, i64, f16, f32, f64, ptr)

constexpr bool is_int(Scalar scalar) { return scalar >= Scalar::i8 && scalar <= Scalar::i64; }
constexpr bool is_float(Scalar scalar) { return scalar >= Scalar::f16 && scalar <= Scalar::f64; }

constexpr unsigned bit_width(Scalar scalar) {
  constexpr uint8_t widths[] = {0, 1, 8, 16, 32, 64, 16, 32, 64, 0};
  return widths[unsigned(scalar)];
}
constexpr uint64_t bit_mask(Scalar scalar) {
  return bit_width(scalar) == 64 ? ~uint64_t(0) : (uint64_t(1) << bit_width(scalar)) - 1;
}
constexpr Scalar int_of_width(unsigned bits) {
  return bits == 8 ? Scalar::i8 : bits == 16 ? Scalar::i16 : bits == 32 ? Scalar::i32 : Scalar::i64;
}
constexpr Scalar float_of_width(unsigned bits) {
  return bits == 16 ? Scalar::f16 : bits == 32 ? Scalar::f32 : Scalar::f64;
}

/// One to four lanes of a scalar type.
class ValueType {
 public:
  constexpr ValueType(Scalar scalar = Scalar::none, unsigned lanes = 1)
      : bits_(uint8_t(unsigned(scalar) << 2 | (lanes - 1))) {}

  constexpr Scalar scalar() const { return Scalar(bits_ >> 2); }
  constexpr unsigned lanes() const { return (bits_ & 3) + 1; }
  constexpr unsigned width() const { return bit_width(scalar()); }
  constexpr bool is_none() const { return scalar() == Scalar::none; }
  constexpr bool is_bool() const { return scalar() == Scalar::bool_; }
  constexpr bool is_int() const { return ir::is_int(scalar()); }
  constexpr bool is_float() const { return ir::is_float(scalar()); }
  constexpr ValueType with_lanes(unsigned count) const { return {scalar(), count}; }
  constexpr ValueType with_scalar(Scalar other) const { return {other, lanes()}; }
  /// The same kind of number at another width.
  constexpr ValueType with_width(unsigned bits) const {
    return with_scalar(is_float() ? float_of_width(bits) : int_of_width(bits));
  }
  constexpr uint8_t packed() const { return bits_; }
  constexpr bool operator==(const ValueType&) const = default;

 private:
  uint8_t bits_;
};

/// The index of an instruction in its function, which also names its value.
using Id = uint32_t;
/// Stands for an absent index, location, binding and the like.
inline constexpr uint32_t unset = ~uint32_t(0);

/// An operand: some lanes, in some order, of an instruction's value or of an interned constant.
/// A default Ref is absent, which optional operands may be.
class Ref {
 public:
  static constexpr uint32_t max_id = (1u << 21) - 2;

  constexpr Ref() = default;
  static constexpr Ref value(Id id, unsigned lanes) { return Ref(id << 11 | in_order(lanes)); }
  static constexpr Ref constant(uint32_t index, unsigned lanes) {
    return Ref(index << 11 | 1 << 10 | in_order(lanes));
  }

  constexpr explicit operator bool() const { return bits_ != unset; }
  constexpr bool is_constant() const { return (bits_ >> 10 & 1) && bits_ != unset; }
  /// Whether it names an instruction: present, and no constant.
  constexpr bool is_value() const { return !(bits_ >> 10 & 1); }
  constexpr Id id() const { return bits_ >> 11; }
  constexpr unsigned lanes() const { return (bits_ >> 8 & 3) + 1; }
  /// The lane of the definition that lane `lane` of this operand reads.
  constexpr unsigned source_lane(unsigned lane) const { return bits_ >> 2 * lane & 3; }
  constexpr bool same_source(Ref other) const { return bits_ >> 10 == other.bits_ >> 10; }
  /// Whether it reads x, xy, xyz or xyzw. The definition may have more lanes.
  constexpr bool is_in_order() const { return (bits_ & 0x3ff) == in_order(lanes()); }
  constexpr bool is_splat() const { return *this == splat(lanes()); }

  constexpr Ref operator[](unsigned lane) const { return Ref((bits_ & ~0x3ffu) | source_lane(lane)); }
  /// Lane 0, `count` times.
  constexpr Ref splat(unsigned count) const {
    return Ref((bits_ & ~0x3ffu) | (count - 1) << 8 | (source_lane(0) * 0x55 & lane_bits(count)));
  }
  /// `count` lanes from `first` on.
  constexpr Ref slice(unsigned first, unsigned count) const {
    return Ref((bits_ & ~0x3ffu) | (count - 1) << 8 | ((bits_ & 0xff) >> 2 * first & lane_bits(count)));
  }
  /// This operand with one more lane: `lane`, a single lane of the same source.
  constexpr Ref followed_by(Ref lane) const {
    return Ref((bits_ + 0x100) | lane.source_lane(0) << 2 * lanes());
  }
  /// The lanes of this operand that `selector` picks from its own source.
  constexpr Ref swizzled_like(Ref selector) const {
    if (selector.is_in_order()) return slice(0, selector.lanes());
    Ref result = (*this)[selector.source_lane(0)];
    for (unsigned lane = 1; lane < selector.lanes(); ++lane)
      result = result.followed_by((*this)[selector.source_lane(lane)]);
    return result;
  }
  constexpr Ref swizzle(std::span<const unsigned> picks) const {
    Ref result = (*this)[picks[0]];
    for (unsigned pick : picks.subspan(1)) result = result.followed_by((*this)[pick]);
    return result;
  }
  /// As in `v.swizzle("zyx")`.
  constexpr Ref swizzle(std::string_view letters) const {
    const auto lane = [&](char letter) { return (*this)[letter == 'w' ? 3 : letter - 'x']; };
    Ref result = lane(letters[0]);
    for (char letter : letters.substr(1)) result = result.followed_by(lane(letter));
    return result;
  }
  constexpr Ref with_id(Id other) const { return Ref(other << 11 | (bits_ & 0x7ff)); }

  constexpr uint32_t packed() const { return bits_; }
  constexpr bool operator==(const Ref&) const = default;

 private:
  constexpr explicit Ref(uint32_t bits) : bits_(bits) {}
  static constexpr uint32_t lane_bits(unsigned lanes) { return (1u << 2 * lanes) - 1; }
  static constexpr uint32_t in_order(unsigned lanes) { return (lanes - 1) << 8 | (0xe4 & lane_bits(lanes)); }

  uint32_t bits_ = unset;  // id:21, constant:1, lanes - 1:2, then two bits for each lane
};

using Refs = std::span<const Ref>;
using RefList = SmallVector<Ref, 10>;

/// The nearest value of float type `scalar`, ties to even, as its bits; and back.
uint64_t float_to_bits(double number, Scalar scalar);
double bits_to_float(uint64_t bits, Scalar scalar);

constexpr int64_t sign_extend(uint64_t bits, unsigned width) {
  return int64_t(bits << (64 - width)) >> (64 - width);
}

/// A known value. Each lane holds only the bits of its type, and unused lanes are zero.
struct Value {
  ValueType type;
  bool undefined = false;  ///< Any bits will do; they read as zero.
  std::array<uint64_t, 4> bits{};
  /// For a mediump constant, what a lane was before it was rounded to a half; else 0. Where its users return
  /// to 32 bits, so does it: `u == 0.1` must not compare a 32-bit `u` with a rounded constant.
  std::array<float, 4> unrounded{};

  static Value splat(ValueType type, uint64_t lane_bits);
  double as_float(unsigned lane = 0) const { return bits_to_float(bits[lane], type.scalar()); }
  int64_t as_signed(unsigned lane = 0) const { return sign_extend(bits[lane], type.width()); }
  void set_float(unsigned lane, double number) { bits[lane] = float_to_bits(number, type.scalar()); }
  void set_int(unsigned lane, uint64_t number) { bits[lane] = number & bit_mask(type.scalar()); }
  /// The lanes that `selector` picks.
  Value swizzled_like(Ref selector) const {
    Value result{type.with_lanes(selector.lanes()), undefined};
    for (unsigned lane = 0; lane < selector.lanes(); ++lane) {
      result.bits[lane] = bits[selector.source_lane(lane)];
      result.unrounded[lane] = unrounded[selector.source_lane(lane)];
    }
    return result;
  }
  /// Halves as 32-bit floats, each unrounded if that is known.
  Value widened() const;
  /// Records in each lane of halves the same lane of `wide`, if that rounds to it.
  void keep_unrounded(const Value& wide);
  bool has_equal_lanes() const;
  bool operator==(const Value& other) const {
    return type == other.type && undefined == other.undefined && bits == other.bits;
  }
};

/// Whether `f16` holds each lane of a float value exactly.
bool fits_half(const Value& value);

}  // namespace mezzo::ir
