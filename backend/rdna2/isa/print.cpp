// Assembly text in LLVM's syntax. The encoding is always spelled out (_e32, _e64, _sdwa, _dpp), so that an
// assembler has no choice left to make.
#include <algorithm>
#include <charconv>
#include <cstring>

#include "backend/rdna2/isa/assemble.h"
#include "backend/rdna2/isa/codec.h"
#include "backend/rdna2/isa/operands.h"

namespace mezzo::rdna2 {
namespace {

using namespace property;

struct Hex {
  uint32_t value;
};

/// A line under construction. The longest, an image sample with 13 addresses, takes under half of it.
class Line {
 public:
  Line& operator<<(std::string_view text) {
    std::memcpy(end_, text.data(), text.size());
    end_ += text.size();
    return *this;
  }
  Line& operator<<(char letter) {
    *end_++ = letter;
    return *this;
  }
  Line& operator<<(int number) { return digits(number, 10); }
  Line& operator<<(unsigned number) { return digits(number, 10); }
  Line& operator<<(Hex number) { return (*this << "0x").digits(number.value, 16); }

  std::string_view text() const { return {buffer_, size_t(end_ - buffer_)}; }

 private:
  Line& digits(int64_t number, int base) {
    end_ = std::to_chars(end_, std::end(buffer_), number, base).ptr;
    return *this;
  }

  char buffer_[512];
  char* end_ = buffer_;
};

/// llvm-mc 19 has no syntax for these, though the hardware runs them.
bool lacks_syntax(const Instruction& instruction) {
  using enum Opcode;
  constexpr Opcode without_op_sel[] = {v_interp_p2_f16, v_mul_lo_u16,  v_min_u16,     v_max_u16,    v_min_i16,
                                       v_max_i16,       v_lshlrev_b16, v_lshrrev_b16, v_ashrrev_i16};
  const Fields& fields = instruction.fields;
  if (fields.op_sel && std::ranges::contains(without_op_sel, instruction.opcode)) return true;
  for (unsigned slot = 0; slot < 3; ++slot) {
    if (!instruction.sources[slot].is_literal()) continue;
    const OperandType type = source_type(instruction.opcode, fields, slot);
    if (type == OperandType::f32 && info(instruction.opcode).has(mixes)) return true;
    if (type == OperandType::f64 && ((fields.negate | fields.absolute) >> slot & 1)) return true;
  }
  return false;
}

class Printer {
 public:
  Printer(const Instruction& instruction, Line& line)
      : instruction_(instruction),
        fields_(instruction.fields),
        sources_(instruction.sources),
        results_(instruction.results),
        row_(info(instruction.opcode)),
        line_(line) {}

  void print() {
    if (row_.format == Format::pseudo) return void(line_ << ".L" << fields_.immediate << ':');
    line_ << row_.name();
    if (row_.has(interpolates)) return interpolation();
    if (row_.is_vector_alu()) return vector();
    switch (row_.format) {
      case Format::sopk: return scalar_immediate();
      case Format::sopp: return program_control();
      case Format::smem: return scalar_memory();
      case Format::ds: return shared_memory();
      case Format::mubuf:
      case Format::mtbuf: return buffer();
      case Format::mimg: return image();
      case Format::global:
      case Format::scratch: return flat();
      case Format::exp: return export_data();
      default: return plain_operands();
    }
  }

 private:
  Line& next() {
    line_ << (has_operand_ ? ", " : " ");
    has_operand_ = true;
    return line_;
  }

  void registers(char file, Operand operand) {
    if (operand.dwords == 1)
      line_ << file << operand.index();
    else
      line_ << file << '[' << operand.index() << ':' << operand.index() + operand.dwords - 1 << ']';
  }

  void value(Operand operand) {
    static constexpr char floats[][11] = {"0.5",  "-0.5", "1.0",  "-1.0",      "2.0",
                                          "-2.0", "4.0",  "-4.0", "0.15915494"};
    if (!operand.present()) return void(line_ << "off");
    if (operand.is_vgpr()) return registers('v', operand);
    switch (operand.code) {
      case operand_code::vcc: line_ << (operand.dwords == 2 ? "vcc" : "vcc_lo"); return;
      case operand_code::vcc + 1: line_ << "vcc_hi"; return;
      case operand_code::exec: line_ << (operand.dwords == 2 ? "exec" : "exec_lo"); return;
      case operand_code::exec + 1: line_ << "exec_hi"; return;
      case operand_code::m0: line_ << "m0"; return;
      case operand_code::null: line_ << "null"; return;
      case operand_code::scc: line_ << "src_scc"; return;
      case operand_code::literal: line_ << Hex{instruction_.literal}; return;
      default: break;
    }
    if (!operand.is_inline_constant()) return registers('s', operand);
    if (operand.code < operand_code::first_float)
      line_ << int(constant_value(operand, 0, OperandType::i32));
    else
      line_ << floats[operand.code - operand_code::first_float];
  }

  void operand(Operand which) {
    next();
    value(which);
  }

  void source(unsigned slot) {
    const Operand which = sources_[slot];
    const bool packed = row_.format == Format::vop3p && !row_.has(mixes);
    const bool negated = !packed && (fields_.negate >> slot & 1), absolute = fields_.absolute >> slot & 1;
    // A minus sign before a constant would be read as part of it.
    const bool spelled_out = negated && !absolute && which.is_constant();
    const bool extended = fields_.sign_extend >> slot & 1;
    next();
    if (extended) line_ << "sext(";
    if (negated) line_ << (spelled_out ? "neg(" : "-");
    if (absolute) line_ << '|';
    value(which);
    if (which.code == operand_code::last_float && is_64bit(row_.sources[slot])) line_ << "309189532";
    if (absolute) line_ << '|';
    if (spelled_out || extended) line_ << ')';
  }

  void plain_operands() {
    const unsigned results = instruction_.opcode == Opcode::v_swap_b32 ? 1 : row_.result_count;
    for (unsigned slot = 0; slot < results; ++slot) operand(results_[slot]);
    for (unsigned slot = 0; slot + row_.has(tied) < row_.source_count; ++slot) source(slot);
  }

  void word(bool wanted, std::string_view name) {
    if (wanted) line_ << ' ' << name;
  }
  void number(std::string_view name, int amount) {
    if (amount != 0) line_ << ' ' << name << ':' << amount;
  }
  /// `count` digits of `width` bits each.
  void list(std::string_view name, unsigned bits, unsigned count, unsigned width = 1) {
    line_ << ' ' << name << ":[";
    for (unsigned index = 0; index < count; ++index)
      line_ << (bits >> index * width & ((1u << width) - 1)) << (index + 1 < count ? ',' : ']');
  }

  void scalar_immediate() {
    const Hex immediate{uint16_t(fields_.immediate)};
    if (instruction_.opcode == Opcode::s_setreg_b32) {
      hardware_register();
      return operand(sources_[0]);
    }
    operand(row_.result_count ? results_[0] : row_.source_count ? sources_[0] : Operand::null());
    if (instruction_.opcode == Opcode::s_getreg_b32) return hardware_register();
    next() << immediate;
  }

  void hardware_register() {
    switch (uint16_t(fields_.immediate)) {
      case hardware_register::scratch_low: next() << "hwreg(HW_REG_FLAT_SCR_LO)"; return;
      case hardware_register::scratch_high: next() << "hwreg(HW_REG_FLAT_SCR_HI)"; return;
      default: next() << Hex{uint16_t(fields_.immediate)};
    }
  }

  void program_control() {
    const Opcode opcode = instruction_.opcode;
    if (opcode == Opcode::s_endpgm || opcode == Opcode::s_barrier || opcode == Opcode::s_code_end) return;
    if (row_.has(branches)) return void(line_ << " .L" << fields_.immediate);
    const WaitCounts counts = WaitCounts::unpack(fields_.immediate);
    if (opcode != Opcode::s_waitcnt || counts.pack() != fields_.immediate ||
        counts.pack() == WaitCounts{}.pack())
      return void(next() << Hex{uint16_t(fields_.immediate)});
    if (counts.vector_loads != WaitCounts::max_vector_loads) line_ << " vmcnt(" << counts.vector_loads << ')';
    if (counts.exports != WaitCounts::max_exports) line_ << " expcnt(" << counts.exports << ')';
    if (counts.lgkm != WaitCounts::max_lgkm) line_ << " lgkmcnt(" << counts.lgkm << ')';
  }

  void vector() {
    const Encoding encoding = encoding_of(instruction_);
    if (row_.format <= Format::vopc && !row_.has(short_only)) {
      static constexpr char suffixes[][6] = {"_e32", "_e64", "_sdwa", "_dpp", "_dpp"};
      line_ << suffixes[unsigned(encoding)];
    }
    plain_operands();
    if (row_.format == Format::vop3p) packed_selections();
    if (row_.format == Format::vop3) selections();
    word(fields_.clamp, "clamp");
    static constexpr char scales[][6] = {"", "mul:2", "mul:4", "div:2"};
    word(fields_.scale != OutputScale::none, scales[unsigned(fields_.scale)]);
    if (encoding == Encoding::sdwa) parts();
    if (encoding == Encoding::dpp16) row_shuffle();
    if (encoding == Encoding::dpp8) list("dpp8", fields_.immediate, 8, 3);
    if (fields_.shuffle != LaneShuffle::none) number("fi", fields_.fetch_inactive);
  }

  void selections() {
    const unsigned count = row_.source_count;
    if (fields_.op_sel) list("op_sel", (fields_.op_sel & 7) | (fields_.op_sel >> 3) << count, count + 1);
    if (fields_.fetch_inactive || fields_.bound_control)
      list("op_sel", fields_.fetch_inactive | fields_.bound_control << 1, 2);
  }

  void packed_selections() {
    const unsigned count = row_.source_count;
    if (fields_.op_sel) list("op_sel", fields_.op_sel, count);
    if (row_.has(mixes)) {
      if (fields_.op_sel_hi) list("op_sel_hi", fields_.op_sel_hi, count);
      return;
    }
    const unsigned high = fields_.op_sel_hi | (is_packed(row_.sources[2]) ? 0 : 4);
    if (high != 7) list("op_sel_hi", high, count);
    if (fields_.negate) list("neg_lo", fields_.negate, count);
    if (fields_.negate_high) list("neg_hi", fields_.negate_high, count);
  }

  void parts() {
    static constexpr char names[][7] = {"DWORD", "BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1"};
    static constexpr char unused[][9] = {"PAD", "SEXT", "PRESERVE", "?"};
    if (row_.format != Format::vopc)
      line_ << " dst_sel:" << names[unsigned(fields_.result_part)] << " dst_unused:UNUSED_"
            << unused[unsigned(fields_.unused_bits)];
    line_ << " src0_sel:" << names[unsigned(fields_.source0_part)];
    if (row_.format != Format::vop1) line_ << " src1_sel:" << names[unsigned(fields_.source1_part)];
  }

  void row_shuffle() {
    const int pattern = fields_.immediate, amount = pattern & 15;
    switch (pattern - amount) {
      case dpp::row_shift_left: line_ << " row_shl:" << amount; break;
      case dpp::row_shift_right: line_ << " row_shr:" << amount; break;
      case dpp::row_rotate_right: line_ << " row_ror:" << amount; break;
      case dpp::row_mirror: line_ << (amount ? " row_half_mirror" : " row_mirror"); break;
      case dpp::row_share: line_ << " row_share:" << amount; break;
      case dpp::row_xor: line_ << " row_xmask:" << amount; break;
      default: list("quad_perm", pattern, 4, 2);
    }
    line_ << " row_mask:" << Hex{fields_.rows_off ^ 15u} << " bank_mask:" << Hex{fields_.banks_off ^ 15u};
    number("bound_ctrl", fields_.bound_control);
  }

  void interpolation() {
    static constexpr char terms[][4] = {"p10", "p20", "p0", "?"};
    if (row_.format == Format::vintrp) line_ << "_e32";
    operand(results_[0]);
    if (row_.source_count)
      operand(sources_[0]);
    else
      next() << terms[fields_.immediate & 3];
    next() << "attr" << fields_.attribute << '.' << "xyzw"[fields_.channel];
    if (instruction_.opcode == Opcode::v_interp_p2_f16) operand(sources_[1]);
    word(fields_.attribute_high, "high");
    if (fields_.op_sel) list("op_sel", fields_.op_sel, 4);
  }

  void cache_policy() {
    word(row_.is_atomic() ? results_[0].present() : fields_.glc, "glc");
    word(fields_.slc && row_.format != Format::smem, "slc");
    word(fields_.dlc, "dlc");
  }

  void scalar_memory() {
    if (row_.result_count) operand(results_[0]);
    if (row_.source_count == 0) return;
    operand(sources_[0]);
    if (sources_[1].present()) operand(sources_[1]);
    if (fields_.immediate != 0 || !sources_[1].present()) {
      sources_[1].present() ? line_ << " offset:" : next();
      line_ << (fields_.immediate < 0 ? "-" : "") << Hex{uint32_t(std::abs(fields_.immediate))};
    }
    cache_policy();
  }

  void shared_memory() {
    plain_operands();
    if (!row_.has(two_addresses)) return number("offset", fields_.immediate);
    number("offset0", fields_.immediate & 255);
    number("offset1", fields_.immediate >> 8);
  }

  void buffer() {
    if (row_.source_count == 0) return;
    operand(row_.has(stores) ? sources_[3] : results_[0]);
    operand(sources_[1]);
    operand(sources_[0]);
    operand(sources_[2].present() ? sources_[2] : Operand::integer(0));
    if (row_.format == Format::mtbuf) line_ << " format:" << fields_.buffer_format;
    word(fields_.has_index, "idxen");
    word(fields_.has_offset, "offen");
    number("offset", fields_.immediate);
    cache_policy();
  }

  void image_addresses() {
    const Operand* address = &sources_[first_image_address];
    if (!address[1].present()) return operand(*address);
    next() << '[';
    value(*address);
    while (++address != sources_.end() && address->present()) operand(*address);
    line_ << ']';
  }

  void image() {
    static constexpr char dims[][14] = {"1D",       "2D",       "3D",      "CUBE",
                                        "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY"};
    operand(row_.has(stores) ? sources_[2] : results_[0]);
    image_addresses();
    operand(sources_[0]);
    if (sources_[1].present()) operand(sources_[1]);
    line_ << " dmask:" << Hex{fields_.channels} << " dim:SQ_RSRC_IMG_" << dims[unsigned(fields_.dim)];
    word(fields_.unnormalized, "unorm");
    cache_policy();
    word(fields_.a16, "a16");
    word(fields_.tfe, "tfe");
    word(fields_.d16, "d16");
  }

  void flat() {
    if (results_[0].present()) operand(results_[0]);
    operand(sources_[0]);
    if (sources_[2].present()) operand(sources_[2]);
    operand(sources_[1]);
    number("offset", fields_.immediate);
    cache_policy();
  }

  void export_data() {
    const int target = fields_.immediate;
    if (target >= export_target::parameter)
      line_ << " param" << target - export_target::parameter;
    else if (target >= export_target::position)
      line_ << " pos" << target - export_target::position;
    else if (target >= export_target::depth)
      line_ << (target == export_target::depth ? " mrtz" : " null");
    else
      line_ << " mrt" << target;
    for (unsigned channel = 0; channel < 4; ++channel)
      operand(sources_[fields_.compressed ? channel / 2 : channel]);
    word(fields_.done, "done");
    word(fields_.compressed, "compr");
    word(fields_.valid_mask, "vm");
  }

  const Instruction& instruction_;
  const Fields& fields_;
  const decltype(Instruction::sources)& sources_;
  const decltype(Instruction::results)& results_;
  const OpcodeInfo& row_;
  Line& line_;
  bool has_operand_ = false;
};

void print_words(std::span<const uint32_t> words, Line& line) {
  line << ".long ";
  for (size_t index = 0; index < words.size(); ++index) line << (index ? ", " : "") << Hex{words[index]};
}

void print_line(const Instruction& instruction, Line& line) {
  if (lacks_syntax(instruction)) {
    const MachineWords code = encode_instruction(instruction);
    print_words({code.words.data(), code.count}, line);
    line << " ; ";
  }
  Printer(instruction, line).print();
}

}  // namespace

void print_instruction(const Instruction& instruction, std::string& out) {
  Line line;
  Printer(instruction, line).print();
  out += line.text();
}

void print_assembly(const Assembly& assembly, std::string& out) {
  out.reserve(out.size() + assembly.instructions.size() * 40);
  for (const Instruction& instruction : assembly.instructions) {
    Line line;
    if (instruction.opcode != Opcode::label) line << '\t';
    print_line(instruction, line);
    out += (line << '\n').text();
  }
  constexpr size_t words_per_line = 8;
  const std::span<const uint32_t> data = assembly.constant_data;
  for (size_t first = 0; first < data.size(); first += words_per_line) {
    Line line;
    print_words(data.subspan(first, std::min(words_per_line, data.size() - first)), line << '\t');
    out += (line << '\n').text();
  }
}

}  // namespace mezzo::rdna2
