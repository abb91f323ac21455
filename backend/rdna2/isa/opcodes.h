// What the instruction table (opcodes.def) says about each gfx1030 opcode.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace mezzo::rdna2 {

enum class Opcode : uint16_t {
#define OP(name, ...) name,
#include "backend/rdna2/isa/opcodes.def"
#undef OP
  count
};

inline constexpr unsigned opcode_count = unsigned(Opcode::count);

/// An opcode's shortest encoding. Most of vop1, vop2 and vopc also have VOP3, SDWA and DPP forms, which the
/// encoder picks from the operands and fields.
enum class Format : uint8_t {
  pseudo,
  sop1,
  sop2,
  sopk,
  sopc,
  sopp,
  smem,
  vop1,
  vop2,
  vopc,
  vop3,
  vop3p,
  vintrp,
  ds,
  mubuf,
  mtbuf,
  mimg,
  global,
  scratch,
  exp,
};

/// How an instruction reads a source or writes a result. A 16-bit result leaves the other half of its
/// register as it was.
enum class OperandType : uint8_t {
  none,  ///< `_` in the table: the slot is not used.
  u16,
  i16,
  f16,
  u16x2,
  i16x2,
  f16x2,
  u32,
  i32,
  f32,
  u64,
  i64,
  f64,
  mask,  ///< A bit per lane, in one SGPR in wave32 and two in wave64.
  x3,    ///< So many dwords.
  x4,
  x8,
  x16,
  var,  ///< The size follows from the instruction's fields.
};

constexpr bool is_16bit(OperandType type) { return type >= OperandType::u16 && type <= OperandType::f16; }
constexpr bool is_packed(OperandType type) {
  return type >= OperandType::u16x2 && type <= OperandType::f16x2;
}
constexpr bool is_64bit(OperandType type) { return type >= OperandType::u64 && type <= OperandType::f64; }
constexpr bool is_float(OperandType type) {
  using enum OperandType;
  return type == f16 || type == f16x2 || type == f32 || type == f64;
}
constexpr bool is_signed(OperandType type) {
  using enum OperandType;
  return type == i16 || type == i16x2 || type == i32 || type == i64;
}

/// The registers that an operand takes; 0 for `none` and `var`.
constexpr unsigned dwords_of(OperandType type, unsigned wave_size) {
  switch (type) {
    case OperandType::none:
    case OperandType::var: return 0;
    case OperandType::mask: return wave_size / 32;
    case OperandType::x3: return 3;
    case OperandType::x4: return 4;
    case OperandType::x8: return 8;
    case OperandType::x16: return 16;
    default: return is_64bit(type) ? 2 : 1;
  }
}

namespace property {
enum Property : uint32_t {
  plain = 0,
  commutes = 1u << 0,  ///< The first two sources may trade places. See also `swapped_opcode`.
  tied = 1u << 1,      ///< The last source is the first result's old value, in the same register.
  compares = 1u << 2,  ///< Has a `Condition`.
  reads_scc = 1u << 3,
  writes_scc = 1u << 4,
  reads_vcc = 1u << 5,   ///< Without naming it as an operand.
  reads_m0 = 1u << 6,    ///< Likewise.
  reads_exec = 1u << 7,  ///< Likewise; set for every vector row that lacks `ignores_exec`.
  writes_exec = 1u << 8,
  ignores_exec = 1u << 9,
  effect = 1u << 10,  ///< Matters for more than its results and memory.
  branches = 1u << 11,
  loads = 1u << 12,
  stores = 1u << 13,          ///< With `loads`, an atomic.
  scalar_result = 1u << 14,   ///< A vector instruction whose result is an SGPR.
  crosses_lanes = 1u << 15,   ///< Reads or writes another lane's value.
  needs_quad = 1u << 16,      ///< Takes derivatives of its addresses.
  short_only = 1u << 17,      ///< Has no VOP3, SDWA or DPP form.
  sign_modifiers = 1u << 18,  ///< Takes `negate` and `absolute` although its sources are not floats.
  saturates = 1u << 19,       ///< An integer operation that takes `clamp`.
  selects_halves = 1u << 20,  ///< A VOP3 instruction that takes `op_sel`.
  mixes = 1u << 21,           ///< `op_sel_hi` marks 16-bit sources, and `op_sel` picks their half.
  high_half = 1u << 22,       ///< Its 16-bit result or stored data is the high half of the register.
  one_scalar = 1u << 23,      ///< May read one SGPR or literal, not two.
  transcendental = 1u << 24,
  quarter_rate = 1u << 25,
  interpolates = 1u << 26,
  memory8 = 1u << 27,        ///< Moves one byte, which a load extends to its result type.
  memory16 = 1u << 28,       ///< Moves two bytes; with `converts`, the channels are 16-bit in registers.
  converts = 1u << 29,       ///< A buffer access through a data format.
  two_addresses = 1u << 30,  ///< An LDS access at two offsets, counted in elements.
  samples = 1u << 31,        ///< Has a `SampleKind`.
};
}  // namespace property

/// The hardware that an instruction keeps busy.
enum class Unit : uint8_t {
  control,  ///< Waits, barriers, labels and the like.
  branch,
  scalar_alu,
  scalar_memory,
  vector_alu,
  interpolation,
  shared_memory,
  vector_memory,
  texture,
  exports,
};

/// A comparison is the set of outcomes for which it holds. Integers are never unordered, so their "not
/// equal" is `less_or_greater`.
enum class Condition : uint8_t {
  less = 1,
  equal,
  less_or_equal,
  greater,
  less_or_greater,
  greater_or_equal,
  ordered,
  unordered,
  not_greater_or_equal,
  not_less_or_greater,
  not_greater,
  not_less_or_equal,
  not_equal,
  not_less,
};

/// One row of the table. It holds no pointers, so the table needs no relocation.
struct OpcodeInfo {
  char spelling[31];
  uint8_t name_length;
  uint32_t properties;
  uint16_t number;
  Format format;
  Unit unit;
  uint8_t source_count;
  uint8_t result_count;
  std::array<OperandType, 4> sources;
  std::array<OperandType, 2> results;

  constexpr std::string_view name() const { return {spelling, name_length}; }
  /// Whether any of the given properties holds.
  constexpr bool has(uint32_t any) const { return (properties & any) != 0; }
  constexpr bool is_atomic() const { return has(property::loads) && has(property::stores); }
  /// Arithmetic in one of the formats vop1 to vop3p; the two 16-bit interpolations are not.
  constexpr bool is_vector_alu() const { return unit == Unit::vector_alu; }
};

extern const std::array<OpcodeInfo, opcode_count> opcode_table;

inline const OpcodeInfo& info(Opcode opcode) { return opcode_table[unsigned(opcode)]; }

std::optional<Opcode> find_opcode(Format format, unsigned number);

/// The opcode that gives the same result with the first two sources exchanged: itself if it commutes,
/// v_subrev for v_sub, `>` for `<`.
std::optional<Opcode> swapped_opcode(Opcode opcode);

/// Requires `property::compares`, as do the next two.
Condition condition_of(Opcode compare);
/// The comparison that holds exactly when this one does not.
Opcode inverse_compare(Opcode compare);
/// The v_cmpx that matches a v_cmp.
Opcode compare_to_exec(Opcode compare);
/// The s_cmpk that matches a 32-bit s_cmp.
Opcode compare_to_immediate(Opcode compare);
Opcode vector_compare(Condition condition, OperandType type);
/// Takes i32 and u32, and u64 for equality and inequality.
Opcode scalar_compare(Condition condition, OperandType type);

/// What a sampling opcode takes. Addresses come in this order: offsets, bias, reference, gradients (all of
/// d/dx, then all of d/dy), coordinates, then level or lowest level.
struct SampleKind {
  enum class Level : uint8_t { implicit, gradients, given, biased, zero };

  Level level = Level::implicit;
  bool clamps_level = false;
  bool compares = false;
  bool has_offsets = false;
  bool gathers = false;
  bool half_gradients = false;
};

SampleKind sample_kind(Opcode sample);
std::optional<Opcode> sample_opcode(SampleKind kind);

}  // namespace mezzo::rdna2
