// Checks that an instruction's operands and fields fit its encoding. The encoder would silently drop or
// truncate whatever does not, so everything that it is given passes through here in a debug build.
#include <algorithm>
#include <bit>

#include "backend/rdna2/isa/operands.h"

namespace mezzo::rdna2 {
namespace {

using namespace property;

class Checker {
 public:
  Checker(const Instruction& instruction, unsigned wave_size)
      : instruction_(instruction),
        fields_(instruction.fields),
        sources_(instruction.sources),
        results_(instruction.results),
        row_(info(instruction.opcode)),
        wave_size_(wave_size) {}

  std::optional<std::string_view> run() {
    check_spare_slots();
    if (row_.has(tied))
      require(sources_[row_.source_count - 1] == results_[0], "the last source must be the result");
    if (row_.format < Format::smem)
      check_scalar();
    else if (row_.is_vector_alu())
      check_vector();
    else if (row_.has(interpolates))
      check_interpolation();
    else
      check_memory();
    return fault_;
  }

 private:
  void require(bool holds, std::string_view otherwise) {
    if (!holds && !fault_) fault_ = otherwise;
  }

  unsigned size_of(OperandType type) const { return dwords_of(type, wave_size_); }

  void vector_register(Operand operand, unsigned dwords) {
    require(operand.is_vgpr(), "an operand must be a VGPR");
    require(operand.dwords == dwords, "an operand has the wrong size");
    require(operand.index() + dwords <= 256, "an operand runs past the last VGPR");
  }

  void scalar_register(Operand operand, unsigned dwords) {
    require(operand.is_scalar_register(), "an operand must be a scalar register");
    if (operand.code == operand_code::null) return;
    require(operand.dwords == dwords, "an operand has the wrong size");
    require(operand.code % std::clamp(dwords, 1u, 4u) == 0, "a run of SGPRs is not aligned");
    const auto within = [&](unsigned first, unsigned count) {
      return operand.code >= first && operand.code + dwords <= first + count;
    };
    require(within(0, operand_code::sgpr_count) || within(operand_code::vcc, 2) ||
                within(operand_code::m0, 1) || within(operand_code::exec, 2),
            "an operand runs past the last SGPR");
  }

  void scalar_source(unsigned slot) {
    const Operand operand = sources_[slot];
    if (operand.is_constant() || operand.code == operand_code::scc) return;
    scalar_register(operand, size_of(row_.sources[slot]));
  }

  void immediate_within(int32_t low, int32_t high) {
    require(fields_.immediate >= low && fields_.immediate <= high, "the immediate is out of range");
  }

  void check_spare_slots() {
    if (row_.format != Format::mimg)
      for (unsigned slot = row_.source_count; slot < sources_.size(); ++slot)
        require(!sources_[slot].present(), "there are too many sources");
    for (unsigned slot = row_.result_count; slot < results_.size(); ++slot)
      require(!results_[slot].present(), "there are too many results");
  }

  void check_scalar() {
    if (row_.result_count) scalar_register(results_[0], size_of(row_.results[0]));
    if (row_.format == Format::sopk && row_.source_count) scalar_register(sources_[0], 1);
    if (instruction_.opcode == Opcode::s_setpc_b64) scalar_register(sources_[0], 2);
    for (unsigned slot = 0; slot < row_.source_count; ++slot) scalar_source(slot);
    if (row_.format != Format::pseudo && !row_.has(branches)) immediate_within(INT16_MIN, UINT16_MAX);
  }

  void check_vector() {
    for (unsigned slot = 0; slot < row_.result_count; ++slot) {
      if (row_.results[slot] == OperandType::mask || row_.has(scalar_result))
        scalar_register(results_[slot], size_of(row_.results[slot]));
      else
        vector_register(results_[slot], size_of(row_.results[slot]));
    }
    for (unsigned slot = 0; slot < row_.source_count; ++slot) check_vector_source(slot);
    check_scalar_count();
    check_modifiers();
    check_special_operands();
    check_extension();
  }

  void check_vector_source(unsigned slot) {
    const Operand operand = sources_[slot];
    const OperandType type = source_type(instruction_.opcode, fields_, slot);
    if (type == OperandType::mask) return scalar_register(operand, size_of(type));
    if (operand.is_vgpr()) return vector_register(operand, size_of(type));
    scalar_source(slot);
    if (!is_16bit(type) || !operand.is_constant()) return;
    require(!(fields_.op_sel >> slot & 1), "a 16-bit constant has no high half");
    require(!operand.is_literal() || instruction_.literal <= UINT16_MAX, "a 16-bit literal is too large");
  }

  /// The "constant bus" (manual, section 6.2.1).
  void check_scalar_count() {
    unsigned count = row_.has(reads_vcc);
    const auto first = sources_.begin();
    for (auto source = first; source != first + row_.source_count; ++source) {
      const bool is_free =
          source->is_vgpr() || source->is_inline_constant() || source->code == operand_code::null;
      if (!is_free && !std::ranges::contains(first, source, *source)) ++count;
    }
    require(count <= scalar_source_limit(instruction_.opcode), "it reads too many SGPRs and literals");
  }

  void check_modifiers() {
    const Opcode opcode = instruction_.opcode;
    const bool packed = row_.format == Format::vop3p && !row_.has(mixes);
    const unsigned signs = fields_.negate | fields_.negate_high | fields_.absolute;
    for (unsigned slot = 0; slot < 3; ++slot) {
      if (signs >> slot & 1) require(takes_sign_modifiers(opcode, slot), "a source takes no sign modifier");
      const OperandType type = source_type(opcode, fields_, slot);
      if (fields_.op_sel >> slot & 1) require(is_16bit(type) || is_packed(type), "a source has no halves");
    }
    require(!fields_.absolute || !(packed || row_.results[1] == OperandType::mask),
            "it takes no absolute value");
    require(!fields_.negate_high || packed, "only packed instructions negate a high half");
    require(!fields_.op_sel || row_.has(selects_halves) || row_.format == Format::vop3p,
            "it takes no op_sel");
    require(!fields_.op_sel_hi || row_.format == Format::vop3p, "it takes no op_sel_hi");
    if (fields_.op_sel & result_half_bit)
      require(row_.has(selects_halves) && is_16bit(row_.results[0]), "op_sel cannot place this result");
    require(!fields_.clamp || takes_clamp(opcode), "it takes no clamp");
    require(fields_.scale == OutputScale::none || takes_output_scale(opcode), "it takes no output scale");
  }

  void check_special_operands() {
    const bool first_is_vector = sources_[0].is_vgpr();
    switch (instruction_.opcode) {
      case Opcode::v_fmaak_f32:
      case Opcode::v_fmaak_f16:
        return require(sources_[1].is_vgpr() && sources_[2].is_literal(),
                       "it needs a VGPR, then the literal");
      case Opcode::v_fmamk_f32:
      case Opcode::v_fmamk_f16:
        return require(sources_[1].is_literal() && sources_[2].is_vgpr(),
                       "it needs the literal, then a VGPR");
      case Opcode::v_pk_fmac_f16:
      case Opcode::v_dot2c_f32_f16: return require(sources_[1].is_vgpr(), "the second source must be a VGPR");
      case Opcode::v_swap_b32: return require(sources_[0] == results_[1], "it must write both its sources");
      case Opcode::v_readlane_b32:
        return require(first_is_vector && !sources_[1].is_vgpr() && !sources_[1].is_literal(),
                       "it needs a VGPR and a scalar lane number");
      case Opcode::v_writelane_b32:
        return require(!first_is_vector && !sources_[1].is_vgpr() && !sources_[1].is_literal(),
                       "it needs a scalar value and lane number");
      case Opcode::v_permlane16_b32:
      case Opcode::v_permlanex16_b32:
        return require(first_is_vector && !sources_[1].is_vgpr() && !sources_[2].is_vgpr(),
                       "it needs a VGPR and scalar lane numbers");
      case Opcode::v_readfirstlane_b32:
      case Opcode::v_movrels_b32: return require(first_is_vector, "the source must be a VGPR");
      default: return;
    }
  }

  void require_vcc_as_masks() {
    if (row_.sources[2] == OperandType::mask)
      require(sources_[2].code == operand_code::vcc, "the mask must be vcc");
    if (row_.results[1] == OperandType::mask)
      require(results_[1].code == operand_code::vcc, "the carry must be vcc");
  }

  void check_extension() {
    if (fields_.uses_sdwa()) {
      require(has_sdwa_form(instruction_.opcode) && fields_.shuffle == LaneShuffle::none,
              "it has no SDWA form");
      require(!sources_[0].is_literal() && !sources_[1].is_literal(), "SDWA takes no literal");
      for (unsigned slot = 0; slot < 2; ++slot)
        if (fields_.sign_extend >> slot & 1)
          require(slot < row_.source_count && !takes_sign_modifiers(instruction_.opcode, slot),
                  "only an integer source is sign-extended");
      if (row_.format == Format::vop1)
        require(fields_.source1_part == Part::dword, "it has no second source");
      if (row_.format == Format::vopc)
        require(fields_.result_part == Part::dword && fields_.unused_bits == UnusedBits::zero,
                "a lane mask has no parts");
      require_vcc_as_masks();
    }
    if (fields_.shuffle == LaneShuffle::none) return;
    require(has_dpp_form(instruction_.opcode), "it has no DPP form");
    require(sources_[0].is_vgpr() && (row_.format == Format::vop1 || sources_[1].is_vgpr()),
            "DPP takes only VGPRs");
    require(!fields_.clamp && fields_.scale == OutputScale::none, "DPP takes no output modifier");
    require_vcc_as_masks();
    if (fields_.shuffle == LaneShuffle::dpp16) return immediate_within(0, dpp::row_xor + 15);
    require(!fields_.negate && !fields_.absolute && !fields_.rows_off && !fields_.banks_off &&
                !fields_.bound_control,
            "DPP8 takes no modifier");
  }

  void check_interpolation() {
    vector_register(results_[0], 1);
    for (unsigned slot = 0; slot < row_.source_count; ++slot) vector_register(sources_[slot], 1);
    require(!fields_.negate && !fields_.absolute && !fields_.clamp && fields_.scale == OutputScale::none,
            "interpolation takes no modifier");
    require(!fields_.op_sel || (row_.has(selects_halves) && fields_.op_sel == result_half_bit),
            "it takes no op_sel");
    require(!fields_.attribute_high || row_.format == Format::vop3, "only 16-bit attributes have halves");
    require(fields_.attribute < 32, "there are 32 attributes");
    immediate_within(0, instruction_.opcode == Opcode::v_interp_mov_f32 ? interpolation_term::p0 : 0);
  }

  void check_memory() {
    if (row_.format == Format::exp) return check_export();
    if (row_.source_count + row_.result_count == 0) return;
    switch (row_.format) {
      case Format::smem: return check_scalar_memory();
      case Format::ds: return check_shared_memory();
      case Format::mimg: return check_image();
      case Format::global:
      case Format::scratch: return check_flat();
      default: return check_buffer();
    }
  }

  void check_scalar_memory() {
    scalar_register(results_[0], size_of(row_.results[0]));
    require(results_[0].code < operand_code::m0, "a scalar load cannot write m0 or exec");
    if (row_.source_count == 0) return;
    scalar_register(sources_[0], size_of(row_.sources[0]));
    if (sources_[1].present()) scalar_register(sources_[1], 1);
    immediate_within(row_.sources[0] == OperandType::x4 ? 0 : -(1 << 20), (1 << 20) - 1);
  }

  void check_shared_memory() {
    if (row_.result_count) vector_register(results_[0], size_of(row_.results[0]));
    for (unsigned slot = 0; slot < row_.source_count; ++slot)
      vector_register(sources_[slot], size_of(row_.sources[slot]));
    immediate_within(0, UINT16_MAX);
  }

  void check_data(unsigned slot, unsigned data_dwords, unsigned result_dwords) {
    if (row_.has(stores))
      vector_register(sources_[slot], data_dwords);
    else
      require(!sources_[slot].present(), "it stores no data");
    require(!row_.is_atomic() || !fields_.dlc, "an atomic takes no dlc");
    if (!row_.result_count || (row_.is_atomic() && !results_[0].present())) return;
    vector_register(results_[0], result_dwords);
    if (row_.is_atomic() && row_.format != Format::global)
      require(results_[0].code == sources_[slot].code, "an atomic returns in its data's registers");
  }

  void check_buffer() {
    scalar_register(sources_[0], 4);
    if (const unsigned dwords = fields_.has_index + fields_.has_offset)
      vector_register(sources_[1], dwords);
    else
      require(!sources_[1].present(), "the address is neither an index nor an offset");
    if (sources_[2].present() && !sources_[2].is_inline_constant()) scalar_register(sources_[2], 1);
    check_data(3, size_of(row_.sources[3]), size_of(row_.results[0]));
    immediate_within(0, 4095);
  }

  void check_flat() {
    const bool has_base = sources_[1].present();
    if (has_base) scalar_register(sources_[1], size_of(row_.sources[1]));
    if (row_.format == Format::global) {
      vector_register(sources_[0], has_base ? 1 : 2);
    } else if (sources_[0].present()) {
      vector_register(sources_[0], 1);
      require(!has_base, "a scratch address is a VGPR or an SGPR, not both");
    }
    check_data(2, size_of(row_.sources[2]), size_of(row_.results[0]));
    immediate_within(-2048, 2047);
  }

  void check_image() {
    const Opcode opcode = instruction_.opcode;
    scalar_register(sources_[0], 8);
    if (row_.sources[1] != OperandType::none)
      scalar_register(sources_[1], 4);
    else
      require(!sources_[1].present(), "it takes no sampler");
    require(fields_.channels != 0, "no channel is enabled");
    if (row_.has(samples) && sample_kind(opcode).gathers)
      require(std::has_single_bit(unsigned(fields_.channels)), "a gather reads one channel");
    require(!fields_.d16 || (row_.has(loads) != row_.has(stores)), "it has no 16-bit data");
    require(!fields_.tfe || !(row_.has(stores) || fields_.d16), "only a 32-bit read reports residency");
    const unsigned atomic_channels = opcode == Opcode::image_atomic_cmpswap ? 3 : 1;
    if (row_.is_atomic())
      require(fields_.channels == atomic_channels || fields_.channels == (atomic_channels == 1 ? 3 : 15),
              "an atomic's channels must cover its data");
    check_data(2, image_data_dwords(opcode, fields_), image_result_dwords(opcode, fields_));
    const bool scattered = sources_[first_image_address + 1].present();
    const unsigned needed = image_address_dwords(opcode, fields_);
    if (fields_.dim >= ImageDim::d2_msaa)
      require(!sources_[1].present() && opcode != Opcode::image_load_mip && opcode != Opcode::image_store_mip,
              "a multisampled image has no sampler and no levels");
    for (unsigned index = 0; index < max_image_addresses; ++index) {
      const Operand address = sources_[first_image_address + index];
      if (index < (scattered ? needed : 1))
        vector_register(address, scattered ? 1 : needed);
      else
        require(!address.present(), "there are too many addresses");
    }
  }

  void check_export() {
    for (unsigned slot = 0; slot < 4; ++slot) {
      const unsigned enabled =
          fields_.compressed ? fields_.channels >> slot * 2 & 3 : fields_.channels >> slot & 1;
      require(sources_[slot].present() == (enabled != 0),
              "the sources must be those of the enabled channels");
      if (enabled) vector_register(sources_[slot], 1);
      require(!fields_.compressed || enabled == 0 || enabled == 3, "compressed channels come in pairs");
    }
    const int target = fields_.immediate;
    require((target >= 0 && target <= export_target::null) ||
                (target >= export_target::position && target < export_target::position + 4) ||
                (target >= export_target::parameter && target < export_target::parameter + 32),
            "there is no such export target");
  }

  const Instruction& instruction_;
  const Fields& fields_;
  const decltype(Instruction::sources)& sources_;
  const decltype(Instruction::results)& results_;
  const OpcodeInfo& row_;
  unsigned wave_size_;
  std::optional<std::string_view> fault_;
};

}  // namespace

std::optional<std::string_view> find_fault(const Instruction& instruction, unsigned wave_size) {
  return Checker(instruction, wave_size).run();
}

}  // namespace mezzo::rdna2
