// These choices depend on which registers an instruction got, so they are made after allocation.
#include "backend/rdna2/isa/shorten.h"

#include <bit>
#include <utility>

#include "backend/rdna2/isa/operands.h"

namespace mezzo::rdna2 {
namespace {

using namespace property;

void inline_literals(Instruction& instruction) {
  const Opcode opcode = instruction.opcode;
  if (info(opcode).has(short_only) && info(opcode).source_count == 3) return;
  for (unsigned slot = 0; slot < 3; ++slot) {
    Operand& source = instruction.sources[slot];
    if (!source.is_literal()) continue;
    const OperandType type = source_type(opcode, instruction.fields, slot);
    source = inline_constant(constant_value(source, instruction.literal, type), type).value_or(source);
  }
}

bool swap_sources(Instruction& instruction) {
  const auto swapped = swapped_opcode(instruction.opcode);
  if (!swapped) return false;
  instruction.opcode = *swapped;
  std::swap(instruction.sources[0], instruction.sources[1]);
  swap_source_fields(instruction.fields);
  return true;
}

bool fits_signed_16(uint32_t value) { return int32_t(value) == int16_t(value); }

uint32_t reverse_bits(uint32_t value) {
  uint32_t reversed = 0;
  for (unsigned bit = 0; bit < 32; ++bit) reversed |= (value >> bit & 1) << (31 - bit);
  return reversed;
}

void become(Instruction& instruction, Opcode opcode, Operand first, Operand second = {}) {
  instruction.opcode = opcode;
  instruction.sources[0] = first;
  instruction.sources[1] = second;
}

void become_immediate_form(Instruction& instruction, Opcode opcode, Operand source) {
  become(instruction, opcode, source);
  instruction.fields.immediate = int32_t(instruction.literal);
}

/// Many literals are a short immediate, an inline constant backwards, or one run of ones.
void shorten_constant_move(Instruction& instruction) {
  const uint32_t value = instruction.literal;
  const bool is_scalar = instruction.opcode == Opcode::s_mov_b32;
  if (is_scalar && fits_signed_16(value)) return become_immediate_form(instruction, Opcode::s_movk_i32, {});
  if (const auto reversed = inline_constant(reverse_bits(value), OperandType::u32))
    return become(instruction, is_scalar ? Opcode::s_brev_b32 : Opcode::v_bfrev_b32, *reversed);
  const int start = std::countr_zero(value), length = std::popcount(value);
  if (is_scalar && std::countr_one(value >> start) == length)
    become(instruction, Opcode::s_bfm_b32, Operand::integer(length), Operand::integer(start));
}

void shorten_scalar_compare(Instruction& instruction) {
  const Condition condition = condition_of(instruction.opcode);
  const bool fits_signed = fits_signed_16(instruction.literal),
             fits_unsigned = instruction.literal <= UINT16_MAX;
  OperandType type = info(instruction.opcode).sources[0];
  if (is_64bit(type)) return;
  if (condition == Condition::equal || condition == Condition::less_or_greater)
    type = fits_signed ? OperandType::i32 : OperandType::u32;
  if (type == OperandType::i32 ? fits_signed : fits_unsigned)
    become_immediate_form(instruction, compare_to_immediate(scalar_compare(condition, type)),
                          instruction.sources[0]);
}

void shorten_scalar(Instruction& instruction) {
  const auto& sources = instruction.sources;
  if (sources[0].is_literal() && sources[1].is_scalar_register()) swap_sources(instruction);
  if (!sources[1].is_literal() || !sources[0].is_scalar_register()) return;
  if (info(instruction.opcode).has(compares)) return shorten_scalar_compare(instruction);
  if (sources[0] != instruction.results[0] || !fits_signed_16(instruction.literal)) return;
  if (instruction.opcode == Opcode::s_add_i32)
    become_immediate_form(instruction, Opcode::s_addk_i32, sources[0]);
  if (instruction.opcode == Opcode::s_mul_i32)
    become_immediate_form(instruction, Opcode::s_mulk_i32, sources[0]);
}

void shorten_fma(Instruction& instruction, Opcode accumulate, Opcode add_literal, Opcode scale_by_literal) {
  auto& sources = instruction.sources;
  if (instruction.fields != Fields{}) return;
  if (!sources[1].is_vgpr() && (sources[0].is_vgpr() || sources[0].is_literal())) swap_sources(instruction);
  if (sources[1].is_vgpr() && sources[2] == instruction.results[0]) {
    instruction.opcode = accumulate;
  } else if (sources[1].is_vgpr() && sources[2].is_literal()) {
    instruction.opcode = add_literal;
  } else if (sources[2].is_vgpr() && (sources[0].is_literal() || sources[1].is_literal())) {
    if (!sources[1].is_literal()) swap_sources(instruction);
    instruction.opcode = scale_by_literal;
  }
}

/// The short forms have no `op_sel_hi`, and what they read from an inline constant is not documented.
void shorten_packed_accumulation(Instruction& instruction, Opcode accumulate) {
  auto& sources = instruction.sources;
  Fields plain = instruction.fields;
  const unsigned pairs = is_packed(info(instruction.opcode).sources[2]) ? 7 : 3;
  if ((plain.op_sel_hi & pairs) != pairs) return;
  plain.op_sel_hi = 0;
  if (plain != Fields{} || sources[2] != instruction.results[0]) return;
  if (sources[0].is_constant() || sources[1].is_constant()) return;
  if (!sources[1].is_vgpr()) swap_sources(instruction);
  if (!sources[1].is_vgpr()) return;
  instruction.opcode = accumulate;
  instruction.fields = plain;
}

/// a + -b is a - b, which needs no modifier.
void fold_negation(Instruction& instruction, Opcode subtract, Opcode subtract_reversed) {
  Fields& fields = instruction.fields;
  if (fields.negate != 1 && fields.negate != 2) return;
  instruction.opcode = fields.negate == 2 ? subtract : subtract_reversed;
  fields.negate = 0;
}

void shorten_vector(Instruction& instruction) {
  using enum Opcode;
  switch (instruction.opcode) {
    case v_fma_f32: return shorten_fma(instruction, v_fmac_f32, v_fmaak_f32, v_fmamk_f32);
    case v_fma_f16: return shorten_fma(instruction, v_fmac_f16, v_fmaak_f16, v_fmamk_f16);
    case v_pk_fma_f16: return shorten_packed_accumulation(instruction, v_pk_fmac_f16);
    case v_dot2_f32_f16: return shorten_packed_accumulation(instruction, v_dot2c_f32_f16);
    case v_add_f32: fold_negation(instruction, v_sub_f32, v_subrev_f32); break;
    case v_add_f16: fold_negation(instruction, v_sub_f16, v_subrev_f16); break;
    default: break;
  }
  const Format format = info(instruction.opcode).format;
  if ((format == Format::vop2 || format == Format::vopc) && instruction.sources[0].is_vgpr() &&
      !instruction.sources[1].is_vgpr() && encoding_of(instruction) == Encoding::vop3)
    swap_sources(instruction);
}

/// Addresses that happen to be consecutive need no list.
void merge_image_addresses(Instruction& instruction) {
  Operand* const addresses = &instruction.sources[first_image_address];
  unsigned count = 1;
  for (; count < max_image_addresses && addresses[count].present(); ++count)
    if (addresses[count].code != addresses[0].code + count) return;
  if (count == 1) return;
  addresses[0].dwords = count;
  while (--count) addresses[count] = {};
}

}  // namespace

void shorten(Instruction& instruction) {
  if (instruction.fields.addresses_data) return;
  const OpcodeInfo& row = info(instruction.opcode);
  if (row.format == Format::mimg) return merge_image_addresses(instruction);
  if (row.unit != Unit::scalar_alu && row.unit != Unit::vector_alu) return;
  inline_literals(instruction);
  const bool is_move = instruction.opcode == Opcode::s_mov_b32 || instruction.opcode == Opcode::v_mov_b32;
  if (is_move && instruction.sources[0].is_literal())
    shorten_constant_move(instruction);
  else if (row.is_vector_alu())
    shorten_vector(instruction);
  else
    shorten_scalar(instruction);
}

}  // namespace mezzo::rdna2
