// Constants, modifiers and operand sizes, from the RDNA2 manual (sections 6.2, 8.2 and 12.19).
#include "backend/rdna2/isa/operands.h"

#include <bit>

namespace mezzo::rdna2 {
namespace {

using namespace property;

struct InlineFloat {
  uint16_t half;
  uint32_t single;
  uint64_t wide;
};

/// 0.5, -0.5, 1, -1, 2, -2, 4, -4 and 1 / (2 pi).
constexpr InlineFloat inline_floats[] = {
    {0x3800, 0x3f000000, 0x3fe0000000000000}, {0xb800, 0xbf000000, 0xbfe0000000000000},
    {0x3c00, 0x3f800000, 0x3ff0000000000000}, {0xbc00, 0xbf800000, 0xbff0000000000000},
    {0x4000, 0x40000000, 0x4000000000000000}, {0xc000, 0xc0000000, 0xc000000000000000},
    {0x4400, 0x40800000, 0x4010000000000000}, {0xc400, 0xc0800000, 0xc010000000000000},
    {0x3118, 0x3e22f983, 0x3fc45f306dc9c882}};

/// 16-bit integer instructions read an inline float in its 32-bit form.
uint64_t float_bits(const InlineFloat& value, OperandType type) {
  if (type == OperandType::f16 || type == OperandType::f16x2) return value.half;
  return is_64bit(type) ? value.wide : value.single;
}

uint64_t truncate(uint64_t bits, OperandType type) {
  return is_64bit(type) ? bits : is_16bit(type) ? uint16_t(bits) : uint32_t(bits);
}

bool has_short_form(const OpcodeInfo& row) {
  return row.format >= Format::vop1 && row.format <= Format::vopc;
}

bool has_extended_forms(const OpcodeInfo& row) {
  return has_short_form(row) && !row.has(short_only) && !is_64bit(row.sources[0]) &&
         !is_64bit(row.results[0]) && row.results[0] != OperandType::f16x2;
}

unsigned swap_low_bits(unsigned bits) { return (bits & ~3u) | (bits & 1) << 1 | (bits >> 1 & 1); }

bool fits_short_form(const Instruction& instruction, const OpcodeInfo& row) {
  const Fields& fields = instruction.fields;
  if (fields.long_form || fields.negate || fields.absolute || fields.op_sel || fields.clamp ||
      fields.scale != OutputScale::none)
    return false;
  if (row.format == Format::vop1) return true;
  if (row.sources[2] == OperandType::mask && instruction.sources[2].code != operand_code::vcc) return false;
  for (unsigned slot = 0; slot < 2; ++slot)
    if (row.results[slot] == OperandType::mask && instruction.results[slot].code != operand_code::vcc)
      return false;
  return instruction.sources[1].is_vgpr();
}

}  // namespace

std::optional<Operand> inline_constant(uint64_t bits, OperandType type) {
  bits = truncate(bits, type);
  const int64_t number = is_64bit(type) ? int64_t(bits) : is_16bit(type) ? int16_t(bits) : int32_t(bits);
  if (number >= -16 && number <= 64) return Operand::integer(int(number));
  for (unsigned index = 0; index < std::size(inline_floats); ++index)
    if (float_bits(inline_floats[index], type) == bits)
      return Operand::from_code(operand_code::first_float + index);
  return std::nullopt;
}

std::optional<uint32_t> literal_constant(uint64_t bits, OperandType type) {
  if (type == OperandType::f64) {
    // Assemblers would take the high word of the smallest denormals for an inline integer.
    if (uint32_t(bits) != 0 || bits >> 32 <= 64) return std::nullopt;
    return uint32_t(bits >> 32);
  }
  // Only where zero and sign extension agree, since the manual does not say which opcodes do which.
  if (is_64bit(type) && bits > INT32_MAX) return std::nullopt;
  return uint32_t(truncate(bits, type));
}

uint64_t constant_value(Operand constant, uint32_t literal, OperandType type) {
  if (constant.is_literal()) {
    if (type == OperandType::f64) return uint64_t(literal) << 32;
    return type == OperandType::i64 ? uint64_t(int32_t(literal)) : truncate(literal, type);
  }
  const int code = constant.code;
  if (constant.code >= operand_code::first_float)
    return truncate(float_bits(inline_floats[code - operand_code::first_float], type), type);
  const int zero = operand_code::zero, minus_one = operand_code::minus_one;
  return truncate(int64_t(code < minus_one ? code - zero : minus_one - 1 - code), type);
}

OperandType source_type(Opcode opcode, const Fields& fields, unsigned slot) {
  const OpcodeInfo& row = info(opcode);
  if (row.has(mixes) && (fields.op_sel_hi >> slot & 1)) return OperandType::f16;
  return row.sources[slot];
}

bool set_constant(Instruction& instruction, unsigned slot, uint64_t bits) {
  const OperandType type = source_type(instruction.opcode, instruction.fields, slot);
  if (const auto constant = inline_constant(bits, type)) {
    instruction.sources[slot] = *constant;
    return true;
  }
  const auto literal = literal_constant(bits, type);
  if (!literal) return false;
  for (unsigned other = 0; other < info(instruction.opcode).source_count; ++other)
    if (other != slot && instruction.sources[other].is_literal() && instruction.literal != *literal)
      return false;
  instruction.sources[slot] = Operand::literal();
  instruction.literal = *literal;
  return true;
}

bool takes_sign_modifiers(Opcode opcode, unsigned slot) {
  const OpcodeInfo& row = info(opcode);
  if (!row.is_vector_alu() || row.has(short_only) || slot + row.has(tied) >= row.source_count) return false;
  return is_float(row.sources[slot]) || (row.has(sign_modifiers) && slot < 2);
}

bool takes_clamp(Opcode opcode) {
  const OpcodeInfo& row = info(opcode);
  return row.is_vector_alu() && !row.has(short_only) && (is_float(row.results[0]) || row.has(saturates));
}

bool takes_output_scale(Opcode opcode) {
  const OpcodeInfo& row = info(opcode);
  return takes_clamp(opcode) && is_float(row.results[0]) && !is_packed(row.results[0]) &&
         row.format != Format::vop3p && !row.has(selects_halves);
}

bool has_sdwa_form(Opcode opcode) { return has_extended_forms(info(opcode)) && !info(opcode).has(tied); }

bool has_dpp_form(Opcode opcode) {
  return has_extended_forms(info(opcode)) && info(opcode).format != Format::vopc &&
         opcode != Opcode::v_fmac_legacy_f32;
}

unsigned scalar_source_limit(Opcode opcode) { return info(opcode).has(one_scalar) ? 1 : 2; }

void swap_source_fields(Fields& fields) {
  fields.negate = swap_low_bits(fields.negate);
  fields.negate_high = swap_low_bits(fields.negate_high);
  fields.absolute = swap_low_bits(fields.absolute);
  fields.op_sel = swap_low_bits(fields.op_sel);
  fields.op_sel_hi = swap_low_bits(fields.op_sel_hi);
  fields.sign_extend = swap_low_bits(fields.sign_extend);
  const Part first = fields.source0_part;
  fields.source0_part = fields.source1_part;
  fields.source1_part = first;
}

Encoding encoding_of(const Instruction& instruction) {
  const OpcodeInfo& row = info(instruction.opcode);
  if (row.format == Format::vop3) return Encoding::vop3;
  if (!has_short_form(row) || row.has(short_only)) return Encoding::native;
  if (instruction.fields.shuffle != LaneShuffle::none)
    return instruction.fields.shuffle == LaneShuffle::dpp16 ? Encoding::dpp16 : Encoding::dpp8;
  if (instruction.fields.uses_sdwa()) return Encoding::sdwa;
  return fits_short_form(instruction, row) ? Encoding::native : Encoding::vop3;
}

unsigned image_coordinates(ImageDim dim) {
  constexpr uint8_t counts[] = {1, 2, 3, 3, 2, 3, 3, 4};
  return counts[unsigned(dim)];
}

unsigned image_gradients(ImageDim dim) {
  return dim == ImageDim::d1 || dim == ImageDim::d1_array ? 1 : dim == ImageDim::d3 ? 3 : 2;
}

unsigned image_address_dwords(Opcode opcode, const Fields& fields) {
  if (opcode == Opcode::image_get_resinfo) return 1;
  unsigned leading = 0;
  unsigned coordinates = image_coordinates(fields.dim);
  if (opcode == Opcode::image_load_mip || opcode == Opcode::image_store_mip) ++coordinates;
  if (info(opcode).has(samples)) {
    const SampleKind kind = sample_kind(opcode);
    leading = kind.has_offsets + kind.compares + (kind.level == SampleKind::Level::biased);
    if (kind.level == SampleKind::Level::gradients) {
      const unsigned gradients = image_gradients(fields.dim);
      leading += 2 * (kind.half_gradients ? (gradients + 1) / 2 : gradients);
    }
    coordinates += kind.clamps_level || kind.level == SampleKind::Level::given;
  }
  return leading + (fields.a16 ? (coordinates + 1) / 2 : coordinates);
}

unsigned image_data_dwords(Opcode opcode, const Fields& fields) {
  const bool gathers = info(opcode).has(samples) && sample_kind(opcode).gathers;
  const unsigned channels = gathers ? 4 : std::popcount(unsigned(fields.channels));
  return (fields.d16 ? (channels + 1) / 2 : channels) + fields.tfe;
}

unsigned image_result_dwords(Opcode opcode, const Fields& fields) {
  return image_data_dwords(opcode, fields) / (opcode == Opcode::image_atomic_cmpswap ? 2 : 1);
}

}  // namespace mezzo::rdna2
