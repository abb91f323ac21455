// A gfx1030 instruction with physical registers: what the encoder and printer take and the decoder gives.
//
// Operand slots, where they are not simply the table's sources and results in order:
//
//   smem             sources: base or descriptor, offset SGPR?
//   ds               sources: address (the data, for ds_swizzle), data?, second data?
//   mubuf, mtbuf     sources: descriptor, address? (index, then offset), offset SGPR or inline constant?,
//   data? mimg             sources: descriptor, sampler?, data?, addresses (one range, or one operand per
//   register) global, scratch  sources: VGPR address?, SGPR address?, data? exp              sources: four
//   channels, absent where unused; two when compressed interpolation    sources: barycentric coordinate, the
//   first step's result v_swap_b32       sources: b, a; results: a, b
//
// An atomic returns the old value when it has a result; for buffers and images that must start at the data's
// register. Lane masks are ordinary operands, even where the short encoding implies vcc. scc, exec and m0 are
// not operands where the table lists them as properties.
#pragma once

#include <array>
#include <cstdint>

#include "backend/rdna2/isa/opcodes.h"
#include "ir/source.h"

namespace mezzo::rdna2 {

/// The hardware's numbers for operands.
namespace operand_code {
inline constexpr unsigned sgpr_count = 106;
inline constexpr unsigned vcc = 106;
inline constexpr unsigned m0 = 124;
inline constexpr unsigned null = 125;
inline constexpr unsigned exec = 126;
inline constexpr unsigned zero = 128;
inline constexpr unsigned minus_one = 193;
inline constexpr unsigned first_float = 240;
inline constexpr unsigned last_float = 248;
inline constexpr unsigned scc = 253;
inline constexpr unsigned literal = 255;
inline constexpr unsigned first_vgpr = 256;
}  // namespace operand_code

/// A run of registers, an inline constant, the instruction's literal, or (by default) nothing.
struct Operand {
  uint16_t code : 9 = 0;
  uint16_t dwords : 7 = 0;

  static constexpr Operand from_code(unsigned code, unsigned dwords = 1) {
    return {uint16_t(code), uint16_t(dwords)};
  }
  static constexpr Operand sgpr(unsigned index, unsigned dwords = 1) { return from_code(index, dwords); }
  static constexpr Operand vgpr(unsigned index, unsigned dwords = 1) {
    return from_code(operand_code::first_vgpr + index, dwords);
  }
  static constexpr Operand vcc(unsigned wave_size) { return from_code(operand_code::vcc, wave_size / 32); }
  static constexpr Operand exec(unsigned wave_size) { return from_code(operand_code::exec, wave_size / 32); }
  static constexpr Operand m0() { return from_code(operand_code::m0); }
  /// Reads as zero and drops what is written.
  static constexpr Operand null() { return from_code(operand_code::null); }
  static constexpr Operand literal() { return from_code(operand_code::literal); }
  /// An inline constant from -16 to 64.
  static constexpr Operand integer(int value) {
    return from_code(value >= 0 ? operand_code::zero + value : operand_code::minus_one - 1 - value);
  }

  constexpr bool present() const { return dwords != 0; }
  constexpr bool is_vgpr() const { return code >= operand_code::first_vgpr; }
  /// An SGPR, vcc, m0, null or exec.
  constexpr bool is_scalar_register() const { return present() && code < operand_code::zero; }
  constexpr bool is_inline_constant() const {
    return code >= operand_code::zero && code <= operand_code::last_float;
  }
  constexpr bool is_literal() const { return code == operand_code::literal; }
  constexpr bool is_constant() const { return is_inline_constant() || is_literal(); }
  /// The number of the first register, in its own file.
  constexpr unsigned index() const { return code & 255; }

  bool operator==(const Operand&) const = default;
};

/// The part of a register that SDWA reads or writes.
enum class Part : uint8_t { dword, byte0, byte1, byte2, byte3, word0, word1 };
/// What SDWA does with the rest of the result's register.
enum class UnusedBits : uint8_t { zero, sign_extend, preserve };
enum class OutputScale : uint8_t { none, times2, times4, half };
/// DPP: how the first source is taken from another lane.
enum class LaneShuffle : uint8_t { none, dpp16, dpp8 };
enum class ImageDim : uint8_t { d1, d2, d3, cube, d1_array, d2_array, d2_msaa, d2_msaa_array };

/// Values of `Fields::immediate` for `LaneShuffle::dpp16`.
namespace dpp {
constexpr int quad_permute(int a, int b, int c, int d) { return a | b << 2 | c << 4 | d << 6; }
inline constexpr int row_shift_left = 0x100;  ///< Plus 1 to 15, as are the next two.
inline constexpr int row_shift_right = 0x110;
inline constexpr int row_rotate_right = 0x120;
inline constexpr int row_mirror = 0x140;
inline constexpr int row_half_mirror = 0x141;
inline constexpr int row_share = 0x150;  ///< Plus 0 to 15, as is the next.
inline constexpr int row_xor = 0x160;
}  // namespace dpp

/// Values of `Fields::immediate` for `exp`.
namespace export_target {
inline constexpr int color = 0;  ///< Plus 0 to 7.
inline constexpr int depth = 8;
inline constexpr int null = 9;
inline constexpr int position = 12;   ///< Plus 0 to 3.
inline constexpr int parameter = 32;  ///< Plus 0 to 31.
}  // namespace export_target

/// Values of `Fields::immediate` for v_interp_mov_f32.
namespace interpolation_term {
inline constexpr int p10 = 0;
inline constexpr int p20 = 1;
inline constexpr int p0 = 2;
}  // namespace interpolation_term

/// Values of `Fields::immediate` for s_setreg_b32 and s_getreg_b32, for all 32 bits of a register.
namespace hardware_register {
inline constexpr int scratch_low = 31 << 11 | 20;
inline constexpr int scratch_high = 31 << 11 | 21;
}  // namespace hardware_register

/// Everything in an instruction but its opcode and operands. All zeros asks for nothing special. In the
/// per-source bit sets, bit n stands for source n.
struct Fields {
  /// By opcode: a memory offset (for two LDS addresses, the second in bits 8 to 15), the 16-bit immediate of
  /// sopk and sopp, the number of a label or of a branch's target, a DPP pattern (for dpp8, three bits per
  /// lane), an export target or an interpolation term.
  int32_t immediate = 0;

  // Vector ALU.
  uint8_t negate : 3 = 0;       ///< For packed instructions, in the low result.
  uint8_t negate_high : 3 = 0;  ///< For packed instructions, in the high result.
  OutputScale scale : 2 = OutputScale::none;
  uint8_t absolute : 3 = 0;
  /// Takes a source's high half (for packed instructions, for the low result). Bit 3 writes the high half.
  uint8_t op_sel : 4 = 0;
  bool clamp : 1 = false;
  /// Packed: takes the high half for the high result, so plain pairs need all bits set. Mixed: 16-bit source.
  uint8_t op_sel_hi : 3 = 0;
  bool long_form : 1 = false;  ///< Use VOP3 even where a shorter encoding would do.

  // SDWA, chosen when any of these is set.
  UnusedBits unused_bits : 2 = UnusedBits::zero;
  uint8_t sign_extend : 2 = 0;
  Part source0_part : 3 = Part::dword;
  Part source1_part : 3 = Part::dword;

  // DPP; the two flags also serve v_permlane.
  LaneShuffle shuffle : 2 = LaneShuffle::none;
  Part result_part : 3 = Part::dword;  ///< SDWA.
  bool bound_control : 1 = false;      ///< A lane with no source reads 0, instead of keeping its old result.
  bool fetch_inactive : 1 = false;
  /// On an s_add_u32 straight after s_getpc_b64: the literal is an offset into the program's constant data.
  bool addresses_data : 1 = false;
  uint8_t rows_off : 4 = 0;  ///< The complements of the hardware's row and bank masks.
  uint8_t banks_off : 4 = 0;

  // Interpolation.
  uint8_t attribute : 6 = 0;
  uint8_t channel : 2 = 0;
  bool attribute_high : 1 = false;  ///< The high one of two 16-bit attributes in a channel.

  // Memory.
  uint8_t buffer_format : 7 = 0;  ///< mtbuf.
  bool glc : 1 = false;           ///< Not for atomics, where the encoder derives it from the result.
  bool slc : 1 = false;
  bool dlc : 1 = false;
  bool has_offset : 1 = false;  ///< `offen`
  bool has_index : 1 = false;   ///< `idxen`
  bool unnormalized : 1 = false;
  bool a16 : 1 = false;
  bool d16 : 1 = false;
  uint8_t channels : 4 = 0;  ///< An image's `dmask`, or the channels that an export enables.
  ImageDim dim : 3 = ImageDim::d1;
  bool tfe : 1 = false;  ///< One more result register, which tells whether the texels are resident.

  // Exports.
  bool compressed : 1 = false;
  bool done : 1 = false;
  bool valid_mask : 1 = false;

  constexpr bool uses_sdwa() const {
    return source0_part != Part::dword || source1_part != Part::dword || result_part != Part::dword ||
           sign_extend != 0 || unused_bits != UnusedBits::zero;
  }

  bool operator==(const Fields&) const = default;
};

inline constexpr unsigned result_half_bit = 8;  ///< In `Fields::op_sel`.
inline constexpr unsigned first_image_address = 3;
inline constexpr unsigned max_image_addresses = 13;

struct Instruction {
  Opcode opcode = Opcode::s_nop;
  std::array<Operand, 2> results{};
  std::array<Operand, first_image_address + max_image_addresses> sources{};
  uint32_t literal = 0;  ///< Shared by all sources that are `Operand::literal()`.
  Fields fields{};
  SourceLoc loc{};
};

/// The immediate of s_waitcnt: how many operations of each kind may still be in flight.
struct WaitCounts {
  static constexpr uint8_t max_vector_loads = 63;
  static constexpr uint8_t max_exports = 7;
  static constexpr uint8_t max_lgkm = 63;

  uint8_t vector_loads = max_vector_loads;
  uint8_t exports = max_exports;
  uint8_t lgkm = max_lgkm;  ///< LDS and scalar memory.

  constexpr int32_t pack() const {
    return (vector_loads & 15) | exports << 4 | lgkm << 8 | (vector_loads >> 4) << 14;
  }
  static constexpr WaitCounts unpack(int32_t bits) {
    return {uint8_t((bits & 15) | (bits >> 14 & 3) << 4), uint8_t(bits >> 4 & 7), uint8_t(bits >> 8 & 63)};
  }
};

}  // namespace mezzo::rdna2
