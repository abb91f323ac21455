// The scalar ALU (RDNA2 manual, sections 12.1 to 12.4). Sources are widened to 64 bits by their type, so one
// case serves an operation's signed, unsigned, 32-bit and 64-bit opcodes.
#include <algorithm>

#include "backend/rdna2/sim/numbers.h"
#include "backend/rdna2/sim/units.h"

namespace mezzo::rdna2::sim {
namespace {

using namespace property;

struct Outcome {
  int64_t value = 0;
  std::optional<bool> scc;  ///< If it is not simply whether the result is non-zero.
};

Outcome with_carry(int64_t exact) { return {exact, exact != int64_t(uint32_t(exact))}; }
Outcome with_overflow(int64_t exact) { return {exact, exact != int64_t(int32_t(exact))}; }

LaneMask whole_quads(LaneMask lanes) {
  const LaneMask first_lanes = (lanes | lanes >> 1 | lanes >> 2 | lanes >> 3) & 0x1111111111111111;
  return first_lanes * 15;
}

#define BOTH_WIDTHS(name) name##_b32 : case name##_b64

Outcome compute(const Wave& wave, Opcode opcode, int64_t a, int64_t b) {
  const OpcodeInfo& row = info(opcode);
  const unsigned width = is_64bit(row.sources[0]) ? 64 : 32,
                 result_width = is_64bit(row.results[0]) ? 64 : 32;
  const unsigned shift = b & (width - 1);
  if (row.has(compares)) return {0, outcome_is_in(unsigned(condition_of(opcode)), a, b)};
  using enum Opcode;
  // clang-format off
  switch (opcode) {
    case BOTH_WIDTHS(s_mov): return {a};
    case s_movk_i32: return {b};
    case BOTH_WIDTHS(s_cselect): case BOTH_WIDTHS(s_cmov): return {wave.scc() ? a : b};
    case s_add_u32: return with_carry(a + b);
    case s_sub_u32: return with_carry(a - b);
    case s_addc_u32: return with_carry(a + b + wave.scc());
    case s_subb_u32: return with_carry(a - b - wave.scc());
    case s_add_i32: case s_addk_i32: return with_overflow(a + b);
    case s_sub_i32: return with_overflow(a - b);
    case s_lshl1_add_u32: return with_carry(a * 2 + b);
    case s_lshl2_add_u32: return with_carry(a * 4 + b);
    case s_lshl3_add_u32: return with_carry(a * 8 + b);
    case s_lshl4_add_u32: return with_carry(a * 16 + b);
    case s_mul_i32: case s_mulk_i32: return {a * b};
    case s_mul_hi_u32: case s_mul_hi_i32: return {int64_t(uint64_t(a) * uint64_t(b) >> 32)};
    case s_min_i32: case s_min_u32: return {std::min(a, b), a < b};
    case s_max_i32: case s_max_u32: return {std::max(a, b), a > b};
    case s_abs_i32: return {std::abs(a)};
    case s_absdiff_i32: return {std::abs(sign_extend(a - b, 32))};
    case BOTH_WIDTHS(s_not): return {~a};
    case BOTH_WIDTHS(s_and): case BOTH_WIDTHS(s_and_saveexec): return {a & b};
    case BOTH_WIDTHS(s_or): case BOTH_WIDTHS(s_or_saveexec): return {a | b};
    case BOTH_WIDTHS(s_xor): case BOTH_WIDTHS(s_xor_saveexec): return {a ^ b};
    case BOTH_WIDTHS(s_andn2): case BOTH_WIDTHS(s_andn2_saveexec): case BOTH_WIDTHS(s_andn2_wrexec): return {a & ~b};
    case BOTH_WIDTHS(s_orn2): case BOTH_WIDTHS(s_orn2_saveexec): return {a | ~b};
    case BOTH_WIDTHS(s_andn1_saveexec): case BOTH_WIDTHS(s_andn1_wrexec): return {~a & b};
    case BOTH_WIDTHS(s_orn1_saveexec): return {~a | b};
    case BOTH_WIDTHS(s_nand): return {~(a & b)};
    case BOTH_WIDTHS(s_nor): return {~(a | b)};
    case BOTH_WIDTHS(s_xnor): return {~(a ^ b)};
    case BOTH_WIDTHS(s_lshl): return {a << shift};
    case BOTH_WIDTHS(s_lshr): return {int64_t(uint64_t(a) >> shift)};
    case s_ashr_i32: case s_ashr_i64: return {a >> shift};
    case BOTH_WIDTHS(s_bfm): return {int64_t(low_bits(a % result_width) << b % result_width)};
    case s_bfe_u32: case s_bfe_i32: case s_bfe_u64: case s_bfe_i64:
      return {extract_field(a, shift, b >> 16 & 127, is_signed(row.sources[0]))};
    case s_pack_ll_b32_b16: return {(a & 0xffff) | b << 16};
    case s_pack_lh_b32_b16: return {(a & 0xffff) | (b & 0xffff0000)};
    case s_pack_hh_b32_b16: return {a >> 16 | (b & 0xffff0000)};
    case s_sext_i32_i8: return {sign_extend(a, 8)};
    case s_sext_i32_i16: return {sign_extend(a, 16)};
    case BOTH_WIDTHS(s_wqm): return {int64_t(whole_quads(a))};
    case BOTH_WIDTHS(s_brev): return {int64_t(reverse_bits(a, width))};
    case BOTH_WIDTHS(s_bcnt0_i32): return {width - std::popcount(uint64_t(a))};
    case BOTH_WIDTHS(s_bcnt1_i32): return {std::popcount(uint64_t(a))};
    case BOTH_WIDTHS(s_ff0_i32): return {first_one_from_bottom(~a & low_bits(width))};
    case BOTH_WIDTHS(s_ff1_i32): return {first_one_from_bottom(a)};
    case BOTH_WIDTHS(s_flbit_i32): return {first_one_from_top(a, width)};
    case s_flbit_i32: case s_flbit_i32_i64: return {first_unlike_sign(a, width)};
    case BOTH_WIDTHS(s_bitset0): return {b & ~(int64_t(1) << a % result_width)};
    case BOTH_WIDTHS(s_bitset1): return {b | int64_t(1) << a % result_width};
    case BOTH_WIDTHS(s_bitcmp0): return {0, (a >> shift & 1) == 0};
    case BOTH_WIDTHS(s_bitcmp1): return {0, (a >> shift & 1) == 1};
    case s_getpc_b64: return {int64_t(Device::code_address + wave.pc * 4)};
    default: unsupported("this instruction");
  }
  // clang-format on
}

int64_t widened(uint64_t bits, OperandType type) {
  return type == OperandType::i32 ? int32_t(bits) : int64_t(bits);
}

/// The second source may be implied: an immediate, or exec.
int64_t second_source(const Wave& wave, const Instruction& instruction) {
  const OpcodeInfo& row = info(instruction.opcode);
  if (row.format == Format::sopk) return instruction.fields.immediate;
  if (row.has(writes_exec)) return int64_t(wave.scalar(Operand::exec(is_64bit(row.sources[0]) ? 64 : 32)));
  return widened(wave.scalar(instruction.sources[1], instruction.literal, row.sources[1]), row.sources[1]);
}

bool saves_new_exec(Opcode opcode) {
  using enum Opcode;
  return opcode == s_andn1_wrexec_b32 || opcode == s_andn1_wrexec_b64 || opcode == s_andn2_wrexec_b32 ||
         opcode == s_andn2_wrexec_b64;
}

}  // namespace

void execute_scalar_alu(Wave& wave, const Instruction& instruction) {
  const OpcodeInfo& row = info(instruction.opcode);
  const int64_t a =
      widened(wave.scalar(instruction.sources[0], instruction.literal, row.sources[0]), row.sources[0]);
  if (instruction.opcode == Opcode::s_setpc_b64) {
    wave.pc = uint32_t(std::min<uint64_t>((a - Device::code_address) / 4, UINT32_MAX));
    return;
  }
  const int64_t b = second_source(wave, instruction);
  const Outcome outcome = compute(wave, instruction.opcode, a, b);
  const unsigned width = is_64bit(row.results[0]) ? 64 : 32;
  const uint64_t value = outcome.value & low_bits(width);
  const bool saves_old_exec = row.has(writes_exec) && !saves_new_exec(instruction.opcode);
  if (row.result_count) wave.set_scalar(instruction.results[0], saves_old_exec ? b : value);
  if (row.has(writes_exec)) wave.set_scalar(Operand::exec(width), value);
  if (row.has(writes_scc)) wave.set_scc(outcome.scc.value_or(value != 0));
}

}  // namespace mezzo::rdna2::sim
