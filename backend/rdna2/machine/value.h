// Operands of the machine IR. A value is a view of a temporary, measured in 16-bit halves, so taking a vector
// apart needs no instruction.
#pragma once

#include <cassert>
#include <cstdint>

namespace mezzo::rdna2::machine {

enum class Kind : uint8_t {
  none,  ///< An operand slot that is not used.
  undefined,
  constant,       ///< `id` holds the bits; a 64-bit one is their sign extension.
  high_constant,  ///< 64 bits: `id`, above 32 zeros.
  exec,
  // Temporaries.
  sgpr,
  vgpr,
  wave_vgpr,  ///< A VGPR whose inactive lanes matter, so it shares its register with no ordinary value.
  scc,
  m0,
  sgpr_slot,  ///< A spilled SGPR: a lane of a reserved VGPR.
  vgpr_slot,  ///< A spilled VGPR, in scratch memory.
};

struct RegClass {
  Kind kind = Kind::none;
  uint8_t halves = 0;
  /// SGPRs that hold a bit per lane. The bits of inactive lanes mean nothing.
  bool is_mask = false;

  static constexpr RegClass sgpr(unsigned dwords = 1) { return {Kind::sgpr, uint8_t(2 * dwords)}; }
  static constexpr RegClass vgpr(unsigned dwords = 1) { return {Kind::vgpr, uint8_t(2 * dwords)}; }
  /// Half a VGPR; the allocator chooses which.
  static constexpr RegClass half() { return {Kind::vgpr, 1}; }
  static constexpr RegClass scc() { return {Kind::scc, 2}; }

  bool operator==(const RegClass&) const = default;
};

struct Value {
  uint32_t id = 0;  ///< A temporary's number, or a constant's bits.
  Kind kind = Kind::none;
  uint8_t offset = 0;  ///< In halves, from the start of the temporary.
  uint8_t halves = 0;
  /// A float's sign is flipped (both signs of a pair, unless `negate_one` is set); a condition is inverted.
  bool negate : 1 = false;
  bool negate_one : 1 = false;  ///< Packed sources: the sign that the high result sees is flipped once more.
  bool absolute : 1 = false;
  bool swap : 1 = false;  ///< Packed sources: the halves trade places.

  static constexpr Value constant(uint32_t bits) { return {bits, Kind::constant, 0, 2}; }
  static constexpr Value constant16(uint16_t bits) { return {bits, Kind::constant, 0, 1}; }
  static constexpr Value undefined(unsigned halves = 2) { return {0, Kind::undefined, 0, uint8_t(halves)}; }

  constexpr bool present() const { return kind != Kind::none; }
  constexpr bool is_temp() const { return kind >= Kind::sgpr; }
  constexpr bool is_constant() const { return kind == Kind::constant || kind == Kind::high_constant; }
  constexpr bool is_vgpr() const { return kind == Kind::vgpr || kind == Kind::wave_vgpr; }
  constexpr bool is_sgpr() const { return kind == Kind::sgpr || kind == Kind::exec; }
  constexpr bool has_modifiers() const { return negate || negate_one || absolute || swap; }
  constexpr unsigned dword_count() const { return (halves + 1) / 2; }

  /// Requires a constant.
  constexpr uint64_t bits() const {
    if (kind == Kind::high_constant) return uint64_t(id) << 32;
    return halves > 2 ? uint64_t(int64_t(int32_t(id))) : id;
  }

  /// `count` halves from half `first`. Modifiers are dropped.
  constexpr Value part(unsigned first, unsigned count) const {
    assert(first + count <= halves);
    if (!is_constant()) return {id, kind, uint8_t(offset + first), uint8_t(count)};
    if (count > 2) return plain();
    const auto low = uint32_t(bits() >> 16 * first);
    return count == 1 ? constant16(uint16_t(low)) : constant(low);
  }
  constexpr Value half(unsigned index) const { return part(index, 1); }
  constexpr Value dword(unsigned index) const { return part(2 * index, 2); }
  constexpr Value dwords(unsigned first, unsigned count) const { return part(2 * first, 2 * count); }

  constexpr Value plain() const { return {id, kind, offset, halves}; }
  constexpr Value with_modifiers_of(Value other) const {
    return {id, kind, offset, halves, other.negate, other.negate_one, other.absolute, other.swap};
  }
  constexpr Value negated() const { return {id, kind, offset, halves, !negate, negate_one, absolute, swap}; }
  constexpr Value abs() const { return {id, kind, offset, halves, false, false, true, swap}; }
  constexpr Value swapped() const { return {id, kind, offset, halves, negate, negate_one, absolute, !swap}; }

  bool operator==(const Value&) const = default;
};

}  // namespace mezzo::rdna2::machine
