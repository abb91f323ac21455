// The bit layout of every format (RDNA2 manual, chapter 13), written once for both directions: `Layout` names
// each field's place, and either copies the instruction into the words or the words into the instruction.
// Bits that the hardware ignores are filled as llvm-mc fills them, so that the two can be compared.
#include "backend/rdna2/isa/codec.h"

#include <algorithm>

#include "backend/rdna2/isa/operands.h"

namespace mezzo::rdna2 {
namespace {

using namespace property;

/// How the first word announces a format, and where it holds the opcode.
struct Header {
  Format format;
  uint32_t mask, pattern;
  uint8_t number_bit, number_width, words;
};

/// In the order of `Format`.
constexpr Header headers[] = {
    {Format::pseudo, 0, 1, 0, 0, 0},
    {Format::sop1, 0xff800000, 0xbe800000, 8, 8, 1},
    {Format::sop2, 0xc0000000, 0x80000000, 23, 7, 1},
    {Format::sopk, 0xf0000000, 0xb0000000, 23, 5, 1},
    {Format::sopc, 0xff800000, 0xbf000000, 16, 7, 1},
    {Format::sopp, 0xff800000, 0xbf800000, 16, 7, 1},
    {Format::smem, 0xfc000000, 0xf4000000, 18, 8, 2},
    {Format::vop1, 0xfe000000, 0x7e000000, 9, 8, 1},
    {Format::vop2, 0x80000000, 0x00000000, 25, 6, 1},
    {Format::vopc, 0xfe000000, 0x7c000000, 17, 8, 1},
    {Format::vop3, 0xfc000000, 0xd4000000, 16, 10, 2},
    {Format::vop3p, 0xfc000000, 0xcc000000, 16, 7, 2},
    {Format::vintrp, 0xfc000000, 0xc8000000, 16, 2, 1},
    {Format::ds, 0xfc020000, 0xd8000000, 18, 8, 2},
    {Format::mubuf, 0xfc010000, 0xe0000000, 18, 8, 2},
    {Format::mtbuf, 0xfc000000, 0xe8000000, 16, 3, 2},
    {Format::mimg, 0xfc028000, 0xf0000000, 18, 7, 2},
    {Format::global, 0xfc00e000, 0xdc008000, 18, 7, 2},
    {Format::scratch, 0xfc00e000, 0xdc004000, 18, 7, 2},
    {Format::exp, 0xfc000000, 0xf8000000, 0, 0, 2},
};

// Where the top bit of two formats' opcodes lives.
constexpr unsigned mtbuf_number_bit = 53, mimg_number_bit = 0;
// Where the short formats start among the VOP3 numbers.
constexpr unsigned vop3_vop2_base = 256, vop3_vop1_base = 384;
// First-source codes that announce a second word.
constexpr unsigned dpp8_code = 233, dpp8_fetch_inactive_code = 234, sdwa_code = 249, dpp16_code = 250;
constexpr unsigned no_scratch_address = 0x7f;

unsigned scattered_addresses(const Instruction& instruction) {
  unsigned count = 0;
  while (count < max_image_addresses && instruction.sources[first_image_address + count].present()) ++count;
  return count;
}

bool has_literal(const Instruction& instruction) {
  return instruction.sources[0].is_literal() || instruction.sources[1].is_literal() ||
         instruction.sources[2].is_literal();
}

unsigned words_of(const Instruction& instruction, Encoding encoding) {
  const Format format = info(instruction.opcode).format;
  if (format == Format::mimg) return 2 + (scattered_addresses(instruction) + 2) / 4;
  return (encoding == Encoding::native ? headers[unsigned(format)].words : 2) + has_literal(instruction);
}

template <bool decoding>
class Layout {
 public:
  Layout(Instruction& instruction, MachineWords& code, unsigned wave_size)
      : instruction_(instruction),
        fields_(instruction.fields),
        sources_(instruction.sources),
        results_(instruction.results),
        row_(info(instruction.opcode)),
        words_(code.words),
        wave_size_(wave_size) {}

  void transfer(Encoding encoding) {
    if (encoding == Encoding::native)
      native();
    else if (encoding == Encoding::vop3)
      row_.has(interpolates) ? long_interpolation() : long_vector();
    else
      extended(encoding);
    if (decoding && row_.has(tied)) sources_[row_.source_count - 1] = results_[0];
  }

 private:
  /// Returns the field's value, which the caller stores: bit fields cannot be passed by reference.
  template <class T>
  T field(unsigned bit, unsigned width, T value) {
    const uint32_t mask = (1u << width) - 1;
    if constexpr (decoding) return T(words_[bit / 32] >> bit % 32 & mask);
    words_[bit / 32] |= (uint32_t(value) & mask) << bit % 32;
    return value;
  }
  bool flag(unsigned bit, bool value) { return field(bit, 1, value); }
  /// Bit 0 and bit 1 of a per-source set, stored apart.
  unsigned flag_pair(unsigned first_bit, unsigned second_bit, unsigned set) {
    return flag(first_bit, set & 1) | flag(second_bit, set & 2) << 1;
  }
  void immediate(unsigned bit, unsigned width, bool is_signed = false) {
    const int32_t value = field(bit, width, fields_.immediate);
    fields_.immediate = is_signed ? value << (32 - width) >> (32 - width) : value;
  }

  static Operand sized(unsigned code, unsigned dwords) {
    const bool is_register =
        code >= operand_code::first_vgpr || (code < operand_code::zero && code != operand_code::null);
    return Operand::from_code(code, is_register ? dwords : 1);
  }
  unsigned source_size(unsigned slot) const { return dwords_of(row_.sources[slot], wave_size_); }
  unsigned result_size(unsigned slot) const { return dwords_of(row_.results[slot], wave_size_); }
  /// The sources that have a field of their own.
  unsigned named_sources() const { return row_.source_count - row_.has(tied); }

  void vgpr(unsigned bit, Operand& operand, unsigned dwords) {
    if (dwords) operand = Operand::vgpr(field(bit, 8, operand.index()), dwords);
  }
  /// A descriptor or base, stored without the low bits of its number.
  void aligned_sgpr(unsigned bit, unsigned width, unsigned alignment, unsigned slot) {
    sources_[slot] = sized(field(bit, width, sources_[slot].code / alignment) * alignment, source_size(slot));
  }
  void source(unsigned bit, unsigned width, unsigned slot) {
    if (slot < named_sources())
      sources_[slot] = sized(field<unsigned>(bit, width, sources_[slot].code), source_size(slot));
  }
  void optional_source(unsigned bit, unsigned width, unsigned slot, unsigned absent) {
    const unsigned code =
        field<unsigned>(bit, width, sources_[slot].present() ? sources_[slot].code : absent);
    sources_[slot] = code == absent ? Operand{} : sized(code, source_size(slot));
  }
  void scalar_result(unsigned bit, unsigned slot = 0) {
    if (slot < row_.result_count)
      results_[slot] = sized(field<unsigned>(bit, 7, results_[slot].code), result_size(slot));
  }
  void vector_result(unsigned bit) {
    if (row_.has(property::scalar_result) || row_.format == Format::vopc) return scalar_result(bit);
    vgpr(bit, results_[0], result_size(0));
  }
  void implied_masks() {
    if (row_.sources[2] == OperandType::mask) sources_[2] = Operand::vcc(wave_size_);
    for (unsigned slot = 0; slot < 2; ++slot)
      if (decoding && row_.results[slot] == OperandType::mask) results_[slot] = Operand::vcc(wave_size_);
  }

  void native() {
    switch (row_.format) {
      case Format::pseudo:
      case Format::vop3: return;
      case Format::sop1:
      case Format::sop2:
      case Format::sopc:
        source(0, 8, 0);
        source(8, 8, 1);
        return scalar_result(16);
      case Format::sopk: return scalar_immediate();
      case Format::sopp: return immediate(0, 16, row_.has(branches));
      case Format::smem: return scalar_memory();
      case Format::vop1:
      case Format::vop2:
      case Format::vopc: source(0, 9, 0); return short_vector();
      case Format::vop3p: return packed_vector();
      case Format::vintrp: return interpolation();
      case Format::ds: return shared_memory();
      case Format::mubuf:
      case Format::mtbuf: return buffer();
      case Format::mimg: return image();
      case Format::global:
      case Format::scratch: return flat();
      case Format::exp: return export_data();
    }
  }

  void scalar_immediate() {
    immediate(0, 16, row_.sources[0] == OperandType::i32 || row_.results[0] == OperandType::i32);
    source(16, 7, 0);
    scalar_result(16);
    if (row_.source_count + row_.result_count == 0) field(16, 7, operand_code::null);
  }

  void scalar_memory() {
    scalar_result(6);
    if (row_.source_count == 0) return;
    aligned_sgpr(0, 6, 2, 0);
    optional_source(57, 7, 1, operand_code::null);
    immediate(32, 21, true);
    fields_.dlc = flag(14, fields_.dlc);
    fields_.glc = flag(16, fields_.glc);
  }

  /// All of the first word but the first source.
  void short_vector() {
    const Opcode opcode = instruction_.opcode;
    const bool scales = opcode == Opcode::v_fmamk_f32 || opcode == Opcode::v_fmamk_f16;
    if (scales || opcode == Opcode::v_fmaak_f32 || opcode == Opcode::v_fmaak_f16)
      sources_[scales ? 1 : 2] = Operand::literal();
    if (row_.format != Format::vop1) vgpr(9, sources_[scales ? 2 : 1], source_size(1));
    if (row_.format != Format::vopc) vector_result(17);
    if (opcode == Opcode::v_swap_b32) results_[1] = sources_[0];
    implied_masks();
  }

  void long_sources() {
    for (unsigned slot = 0; slot < 3; ++slot) source(32 + 9 * slot, 9, slot);
    fields_.clamp = flag(15, fields_.clamp);
    fields_.negate = field<unsigned>(61, 3, fields_.negate);
  }

  void long_vector() {
    if (row_.has(writes_exec)) field(0, 8, operand_code::exec);
    vector_result(0);
    long_sources();
    fields_.scale = field<OutputScale>(59, 2, fields_.scale);
    if (row_.result_count == 2) return scalar_result(8, 1);
    fields_.absolute = field<unsigned>(8, 3, fields_.absolute);
    if (instruction_.opcode == Opcode::v_permlane16_b32 || instruction_.opcode == Opcode::v_permlanex16_b32) {
      fields_.fetch_inactive = flag(11, fields_.fetch_inactive);
      fields_.bound_control = flag(12, fields_.bound_control);
    } else {
      fields_.op_sel = field<unsigned>(11, 4, fields_.op_sel);
    }
  }

  void packed_vector() {
    vector_result(0);
    long_sources();
    if (row_.has(mixes))
      fields_.absolute = field<unsigned>(8, 3, fields_.absolute);
    else
      fields_.negate_high = field<unsigned>(8, 3, fields_.negate_high);
    fields_.op_sel = field<unsigned>(11, 3, fields_.op_sel);
    const bool third_has_halves = row_.has(mixes) || is_packed(row_.sources[2]);
    const bool third = flag(14, (fields_.op_sel_hi & 4) || !third_has_halves) && third_has_halves;
    fields_.op_sel_hi = field<unsigned>(59, 2, fields_.op_sel_hi & 3) | third << 2;
  }

  void extended(Encoding encoding) {
    if (encoding == Encoding::sdwa) return sdwa();
    short_vector();
    vgpr(32, sources_[0], 1);
    fields_.shuffle = encoding == Encoding::dpp8 ? LaneShuffle::dpp8 : LaneShuffle::dpp16;
    if (encoding == Encoding::dpp8) {
      fields_.fetch_inactive = field(0, 9, dpp8_code + fields_.fetch_inactive) == dpp8_fetch_inactive_code;
      return immediate(40, 24);
    }
    field(0, 9, dpp16_code);
    immediate(40, 9);
    fields_.fetch_inactive = flag(50, fields_.fetch_inactive);
    fields_.bound_control = flag(51, fields_.bound_control);
    fields_.negate = flag_pair(52, 54, fields_.negate);
    fields_.absolute = flag_pair(53, 55, fields_.absolute);
    fields_.banks_off = ~field(56, 4, ~fields_.banks_off);
    fields_.rows_off = ~field(60, 4, ~fields_.rows_off);
  }

  /// The hardware numbers the whole dword last.
  Part part(unsigned bit, Part value) { return Part((field(bit, 3, (unsigned(value) + 6) % 7) + 1) % 7); }

  void sdwa_source(unsigned bit, unsigned scalar_bit, unsigned slot, bool is_scalar) {
    const unsigned index = field(bit, 8, sources_[slot].index());
    sources_[slot] = flag(scalar_bit, is_scalar) ? Operand::from_code(index) : Operand::vgpr(index);
  }

  void sdwa() {
    const bool second_is_scalar = !sources_[1].is_vgpr();  // `short_vector` takes it for a VGPR.
    short_vector();
    field(0, 9, sdwa_code);
    sdwa_source(32, 55, 0, !sources_[0].is_vgpr());
    fields_.source0_part = part(48, fields_.source0_part);
    if (row_.format != Format::vop1) {
      sdwa_source(9, 63, 1, second_is_scalar);
      fields_.source1_part = part(56, fields_.source1_part);
    }
    fields_.sign_extend = flag_pair(51, 59, fields_.sign_extend);
    fields_.negate = flag_pair(52, 60, fields_.negate);
    fields_.absolute = flag_pair(53, 61, fields_.absolute);
    if (row_.format == Format::vopc) {
      if (row_.result_count && flag(47, results_[0].code != operand_code::vcc)) scalar_result(40);
      return;
    }
    fields_.result_part = part(40, fields_.result_part);
    fields_.unused_bits = field<UnusedBits>(43, 2, fields_.unused_bits);
    fields_.clamp = flag(45, fields_.clamp);
    fields_.scale = field<OutputScale>(46, 2, fields_.scale);
  }

  void interpolation() {
    if (row_.source_count == 0)
      immediate(0, 8);
    else
      vgpr(0, sources_[0], 1);
    fields_.channel = field<unsigned>(8, 2, fields_.channel);
    fields_.attribute = field<unsigned>(10, 6, fields_.attribute);
    vgpr(18, results_[0], 1);
  }

  void long_interpolation() {
    vgpr(0, results_[0], 1);
    fields_.op_sel = field<unsigned>(11, 4, fields_.op_sel);
    fields_.attribute = field<unsigned>(32, 6, fields_.attribute);
    fields_.channel = field<unsigned>(38, 2, fields_.channel);
    fields_.attribute_high = flag(40, fields_.attribute_high);
    source(41, 9, 0);
    source(50, 9, 1);
  }

  void shared_memory() {
    immediate(0, 16);
    for (unsigned slot = 0; slot < 3; ++slot) vgpr(32 + 8 * slot, sources_[slot], source_size(slot));
    vgpr(56, results_[0], result_size(0));
  }

  /// Returns whether there is a result: for an atomic, that is what glc says.
  bool cache_policy(unsigned glc_bit, unsigned dlc_bit, unsigned slc_bit) {
    fields_.dlc = flag(dlc_bit, fields_.dlc);
    fields_.slc = flag(slc_bit, fields_.slc);
    if (row_.is_atomic()) return flag(glc_bit, results_[0].present());
    fields_.glc = flag(glc_bit, fields_.glc);
    return row_.result_count != 0;
  }

  void buffer() {
    if (row_.source_count == 0) return;
    immediate(0, 12);
    fields_.has_offset = flag(12, fields_.has_offset);
    fields_.has_index = flag(13, fields_.has_index);
    if (row_.format == Format::mtbuf) fields_.buffer_format = field<unsigned>(19, 7, fields_.buffer_format);
    vgpr(32, sources_[1], fields_.has_offset + fields_.has_index);
    vgpr(40, sources_[3], source_size(3));
    if (cache_policy(14, 15, 54)) vgpr(40, results_[0], result_size(0));
    aligned_sgpr(48, 5, 4, 0);
    optional_source(56, 8, 2, operand_code::zero);
  }

  void image() {
    const Opcode opcode = instruction_.opcode;
    fields_.dim = field<ImageDim>(3, 3, fields_.dim);
    fields_.channels = field<unsigned>(8, 4, fields_.channels);
    fields_.unnormalized = flag(12, fields_.unnormalized);
    fields_.tfe = flag(16, fields_.tfe);
    fields_.a16 = flag(62, fields_.a16);
    fields_.d16 = flag(63, fields_.d16);
    if (row_.has(stores)) vgpr(40, sources_[2], image_data_dwords(opcode, fields_));
    if (cache_policy(13, 7, 25)) vgpr(40, results_[0], image_result_dwords(opcode, fields_));
    aligned_sgpr(48, 5, 4, 0);
    if (row_.sources[1] != OperandType::none) aligned_sgpr(53, 5, 4, 1);
    const unsigned count = image_address_dwords(opcode, fields_);
    const bool scattered = field(1, 2, (scattered_addresses(instruction_) + 2) / 4) != 0;
    vgpr(32, sources_[first_image_address], scattered ? 1 : count);
    for (unsigned index = 1; scattered && index < count; ++index)
      vgpr(56 + 8 * index, sources_[first_image_address + index], 1);
  }

  void flat() {
    immediate(0, 12, true);
    const bool is_global = row_.format == Format::global;
    if (decoding ? field(48, 7, 0u) == no_scratch_address
                 : !sources_[0].present() && !sources_[1].present()) {
      field(48, 7, no_scratch_address);
    } else {
      optional_source(48, 7, 1, operand_code::null);
      vgpr(32, sources_[0], is_global + !sources_[1].present());
    }
    vgpr(40, sources_[2], source_size(2));
    if (cache_policy(16, 12, 17)) vgpr(56, results_[0], result_size(0));
  }

  void export_data() {
    fields_.channels = field<unsigned>(0, 4, fields_.channels);
    immediate(4, 6);
    fields_.compressed = flag(10, fields_.compressed);
    fields_.done = flag(11, fields_.done);
    fields_.valid_mask = flag(12, fields_.valid_mask);
    for (unsigned slot = 0; slot < 4; ++slot)
      if (fields_.channels & (fields_.compressed ? 3 << 2 * slot : 1 << slot))
        vgpr(32 + 8 * slot, sources_[slot], 1);
  }

  Instruction& instruction_;
  Fields& fields_;
  decltype(Instruction::sources)& sources_;
  decltype(Instruction::results)& results_;
  const OpcodeInfo& row_;
  std::array<uint32_t, 5>& words_;
  unsigned wave_size_;
};

void write_header(const OpcodeInfo& row, Encoding encoding, MachineWords& code) {
  const Header& header = headers[unsigned(encoding == Encoding::vop3 ? Format::vop3 : row.format)];
  unsigned number = row.number;
  if (encoding == Encoding::vop3 && row.format == Format::vop2) number += vop3_vop2_base;
  if (encoding == Encoding::vop3 && row.format == Format::vop1) number += vop3_vop1_base;
  code.words[0] = header.pattern | (number & ((1u << header.number_width) - 1)) << header.number_bit;
  const unsigned top_bit = number >> header.number_width;
  if (row.format == Format::mtbuf) code.words[1] = top_bit << (mtbuf_number_bit - 32);
  if (row.format == Format::mimg) code.words[0] |= top_bit << mimg_number_bit;
}

std::optional<Opcode> read_opcode(const Header& header, const MachineWords& code) {
  unsigned number = code.words[0] >> header.number_bit & ((1u << header.number_width) - 1);
  if (header.format == Format::mtbuf)
    number |= (code.words[1] >> (mtbuf_number_bit - 32) & 1) << header.number_width;
  if (header.format == Format::mimg) number |= (code.words[0] >> mimg_number_bit & 1) << header.number_width;
  const auto opcode = find_opcode(header.format, number);
  if (opcode || header.format != Format::vop3) return opcode;
  if (number < vop3_vop2_base) return find_opcode(Format::vopc, number);
  return number < vop3_vop1_base ? find_opcode(Format::vop2, number - vop3_vop2_base)
                                 : find_opcode(Format::vop1, number - vop3_vop1_base);
}

Encoding read_encoding(Format format, uint32_t word) {
  if (format == Format::vop3) return Encoding::vop3;
  if (format < Format::vop1 || format > Format::vopc) return Encoding::native;
  switch (word & 511) {
    case sdwa_code: return Encoding::sdwa;
    case dpp16_code: return Encoding::dpp16;
    case dpp8_code:
    case dpp8_fetch_inactive_code: return Encoding::dpp8;
    default: return Encoding::native;
  }
}

}  // namespace

MachineWords encode_instruction(const Instruction& instruction) {
  MachineWords code;
  const Encoding encoding = encoding_of(instruction);
  code.count = words_of(instruction, encoding);
  write_header(info(instruction.opcode), encoding, code);
  Instruction copy = instruction;
  Layout<false>(copy, code, 64).transfer(encoding);  // Sizes, and so the wave size, are not encoded.
  if (has_literal(instruction)) code.words[code.count - 1] = instruction.literal;
  return code;
}

unsigned encoded_words(const Instruction& instruction) {
  return words_of(instruction, encoding_of(instruction));
}

std::optional<Instruction> decode_instruction(std::span<const uint32_t> code, unsigned wave_size) {
  MachineWords copy;
  std::copy_n(code.begin(), std::min(code.size(), copy.words.size()), copy.words.begin());
  // Prefixes nest (sop1 lies within sop2), but only at opcode numbers that the wider format does not use.
  for (const Header& header : headers) {
    if ((copy.words[0] & header.mask) != header.pattern) continue;
    const auto opcode = read_opcode(header, copy);
    if (!opcode) continue;
    Instruction instruction{.opcode = *opcode};
    const Encoding encoding = read_encoding(header.format, copy.words[0]);
    Layout<true>(instruction, copy, wave_size).transfer(encoding);
    if (encoding_of(instruction) == Encoding::native && encoding != Encoding::native)
      instruction.fields.long_form = true;
    const unsigned count = words_of(instruction, encoding);
    if (count > code.size()) return std::nullopt;
    if (has_literal(instruction)) instruction.literal = code[count - 1];
    return instruction;
  }
  return std::nullopt;
}

}  // namespace mezzo::rdna2
