// Random instructions for any row of the table. Most draws are illegal in some way; `find_fault` sorts them,
// so whatever it lets through gets tested.
#pragma once

#include <random>

#include "backend/rdna2/isa/operands.h"

namespace mezzo::test {

class RandomInstructions {
 public:
  RandomInstructions(unsigned seed, unsigned wave_size) : random_(seed), wave_size_(wave_size) {}

  std::optional<rdna2::Instruction> legal(rdna2::Opcode opcode) {
    for (int attempt = 0; attempt < 5000; ++attempt) {
      draw(opcode);
      if (!find_fault(made_, wave_size_)) return made_;
    }
    return std::nullopt;
  }

 private:
  using Operand = rdna2::Operand;
  using OperandType = rdna2::OperandType;
  using Opcode = rdna2::Opcode;
  using Format = rdna2::Format;

  unsigned below(unsigned limit) { return random_() % limit; }
  bool one_in(unsigned odds) { return below(odds) == 0; }
  unsigned rarely(unsigned limit) { return one_in(5) ? below(limit) : 0; }

  /// Often one of a few, so that operands coincide.
  Operand vgpr(unsigned dwords) { return Operand::vgpr(one_in(2) ? below(3) : below(256 - dwords), dwords); }

  Operand scalar(unsigned dwords) {
    using namespace rdna2::operand_code;
    const unsigned special[] = {vcc, vcc, vcc, rdna2::operand_code::exec, m0, vcc + 1};
    if (dwords <= 2 && one_in(3)) return Operand::from_code(special[below(6)], dwords);
    const unsigned alignment = std::min(dwords, 4u);
    return Operand::sgpr((one_in(2) ? below(2) : below(88 / alignment)) * alignment, dwords);
  }

  uint64_t constant_bits(OperandType type) {
    const unsigned kind = below(6);
    if (kind == 0) return int64_t(below(81)) - 16;
    if (kind == 1)
      return constant_value(Operand::from_code(rdna2::operand_code::first_float + below(9)), 0, type);
    const uint32_t bits = kind == 2   ? int16_t(random_())
                          : kind == 3 ? (UINT32_MAX >> below(32)) << below(32)
                                      : random_();
    return type == OperandType::f64 ? uint64_t(bits) << 32 : bits;
  }

  void alu_operands(const rdna2::OpcodeInfo& row) {
    const bool is_vector = row.format > Format::smem;
    for (unsigned slot = 0; slot < row.result_count; ++slot) {
      const unsigned dwords = dwords_of(row.results[slot], wave_size_);
      const bool in_vgpr =
          is_vector && row.results[slot] != OperandType::mask && !row.has(rdna2::property::scalar_result);
      made_.results[slot] = in_vgpr ? vgpr(dwords) : scalar(dwords);
    }
    for (unsigned slot = 0; slot < row.source_count; ++slot) {
      const OperandType type = source_type(made_.opcode, made_.fields, slot);
      const unsigned dwords = dwords_of(type, wave_size_);
      if (is_vector && type != OperandType::mask && !one_in(3))
        made_.sources[slot] = vgpr(dwords);
      else if (one_in(2) || !set_constant(made_, slot, constant_bits(type)))
        made_.sources[slot] = scalar(dwords);
    }
    if (row.has(rdna2::property::tied)) made_.sources[row.source_count - 1] = made_.results[0];
    if (made_.opcode == Opcode::v_swap_b32) made_.sources[0] = made_.results[1];
  }

  void vector_fields(const rdna2::OpcodeInfo& row) {
    rdna2::Fields& fields = made_.fields;
    const unsigned sets = 1u << row.source_count;
    if (row.format == Format::vop3p) fields.op_sel_hi = (one_in(2) ? 7 : below(8)) & (sets - 1);
    if (made_.opcode == Opcode::v_permlane16_b32)
      fields.fetch_inactive = one_in(2), fields.bound_control = one_in(2);
    if (one_in(4)) return;
    fields.negate = rarely(sets);
    fields.negate_high = rarely(sets);
    fields.absolute = rarely(sets);
    fields.op_sel = rarely(16);
    fields.clamp = one_in(8);
    fields.scale = rdna2::OutputScale(rarely(4));
    if (one_in(3)) {
      fields.source0_part = rdna2::Part(below(7));
      fields.source1_part = rdna2::Part(below(7) * below(2));
      fields.result_part = rdna2::Part(below(7) * below(2));
      fields.unused_bits = rdna2::UnusedBits(below(3));
      fields.sign_extend = rarely(4);
    } else if (one_in(3)) {
      shuffle_fields();
    }
  }

  void shuffle_fields() {
    using namespace rdna2::dpp;
    rdna2::Fields& fields = made_.fields;
    const int amount = 1 + below(15);
    const int patterns[] = {
        int(below(256)), row_shift_left + amount, row_shift_right + amount, row_rotate_right + amount,
        row_mirror,      row_half_mirror,         row_share + amount,       row_xor + amount};
    fields.shuffle = one_in(3) ? rdna2::LaneShuffle::dpp8 : rdna2::LaneShuffle::dpp16;
    fields.immediate = fields.shuffle == rdna2::LaneShuffle::dpp8 ? below(1 << 24) : patterns[below(8)];
    fields.fetch_inactive = one_in(2);
    fields.bound_control = one_in(2);
    fields.rows_off = rarely(16);
    fields.banks_off = rarely(16);
  }

  void memory_operands(const rdna2::OpcodeInfo& row) {
    rdna2::Fields& fields = made_.fields;
    for (unsigned slot = 0; slot < row.source_count; ++slot) {
      if (row.sources[slot] == OperandType::none || one_in(4)) continue;
      const unsigned dwords =
          row.sources[slot] == OperandType::var ? 1 + below(2) : dwords_of(row.sources[slot], 64);
      made_.sources[slot] = one_in(2) ? vgpr(dwords) : scalar(dwords);
    }
    const unsigned dwords = dwords_of(row.results[0], 64);
    if (dwords && !one_in(3)) made_.results[0] = row.format == Format::smem ? scalar(dwords) : vgpr(dwords);
    if (row.source_count == 0 || row.format == Format::exp) return;
    if (row.format != Format::mimg) fields.immediate = one_in(3) ? 0 : int32_t(random_()) >> (11 + below(16));
    if (made_.opcode == Opcode::ds_swizzle_b32) fields.immediate &= 0x80ff;
    if (row.format == Format::ds) return;
    fields.glc = one_in(3) && !row.is_atomic();
    fields.dlc = one_in(3);
    fields.slc = one_in(3) && row.format != Format::smem;
    if (row.format == Format::mubuf || row.format == Format::mtbuf)
      fields.has_index = one_in(2), fields.has_offset = one_in(2);
    if (row.format == Format::mtbuf) fields.buffer_format = 1 + below(77);
  }

  void image_operands(const rdna2::OpcodeInfo& row) {
    rdna2::Fields& fields = made_.fields;
    fields.channels = below(16);
    fields.dim = rdna2::ImageDim(below(8));
    fields.a16 = one_in(3), fields.d16 = one_in(3), fields.tfe = one_in(6), fields.unnormalized = one_in(3);
    made_.sources[2] =
        row.has(rdna2::property::stores) ? vgpr(image_data_dwords(made_.opcode, fields)) : Operand{};
    if (row.result_count && one_in(2)) made_.results[0] = vgpr(image_result_dwords(made_.opcode, fields));
    const unsigned count = image_address_dwords(made_.opcode, fields);
    for (unsigned index = 0; index < count; ++index)
      made_.sources[rdna2::first_image_address + index] = vgpr(1);
    if (one_in(2)) return;
    const unsigned first = below(200);
    for (unsigned index = 0; index < count; ++index)
      made_.sources[rdna2::first_image_address + index] = Operand::vgpr(first + index);
  }

  int32_t control_immediate(const rdna2::OpcodeInfo& row) {
    if (made_.opcode == Opcode::s_waitcnt)
      return rdna2::WaitCounts{uint8_t(below(64)), uint8_t(below(8)), uint8_t(below(64))}.pack();
    if (made_.opcode == Opcode::s_setreg_b32) return rdna2::hardware_register::scratch_low + below(3);
    if (row.format == Format::sopk)
      return row.sources[0] == OperandType::i32 || row.results[0] == OperandType::i32 ? int16_t(random_())
                                                                                      : below(65536);
    const bool is_bare = made_.opcode == Opcode::s_endpgm || made_.opcode == Opcode::s_barrier ||
                         made_.opcode == Opcode::s_code_end;
    return row.format != Format::sopp || is_bare || row.has(rdna2::property::branches) ? 0 : below(8);
  }

  void draw(Opcode opcode) {
    const rdna2::OpcodeInfo& row = info(opcode);
    made_ = {.opcode = opcode};
    rdna2::Fields& fields = made_.fields;
    if (row.is_vector_alu()) vector_fields(row);
    if (row.format < Format::smem) fields.immediate = control_immediate(row);
    if (row.format == Format::smem || row.format > Format::vintrp)
      memory_operands(row);
    else
      alu_operands(row);
    if (row.format == Format::mimg) image_operands(row);
    if (row.has(rdna2::property::interpolates)) {
      fields.attribute = below(32), fields.channel = below(4), fields.attribute_high = one_in(2);
      fields.immediate = below(3), fields.op_sel = rarely(2) * rdna2::result_half_bit;
    }
    if (row.format == Format::exp) {
      fields.immediate = below(64), fields.channels = below(16);
      fields.compressed = one_in(2), fields.done = one_in(2), fields.valid_mask = one_in(2);
    }
  }

  std::mt19937 random_;
  unsigned wave_size_;
  rdna2::Instruction made_;
};

}  // namespace mezzo::test
