// The path of a value through the vector ALU (RDNA2 manual, chapter 6): operand selection, input modifiers
// and denormal flushing on the way in; scaling, clamping, rounding and placement on the way out. A packed
// instruction takes the path twice, once for each half.
#include <algorithm>
#include <cfloat>

#include "backend/rdna2/isa/operands.h"
#include "backend/rdna2/sim/numbers.h"
#include "backend/rdna2/sim/units.h"
#include "backend/rdna2/sim/vector_math.h"

namespace mezzo::rdna2::sim {
namespace {

using namespace property;

/// A run of bits within an operand.
struct BitRange {
  unsigned shift, width;

  Half half() const { return width > 16 ? Half::both : shift < 16 ? Half::low : Half::high; }
};

BitRange range_of(Part part) {
  if (part == Part::dword) return {0, 32};
  if (part >= Part::word0) return {(unsigned(part) - unsigned(Part::word0)) * 16, 16};
  return {(unsigned(part) - unsigned(Part::byte0)) * 8, 8};
}

/// Of one number; a packed type holds two.
unsigned width_of(OperandType type) {
  return is_64bit(type) ? 64 : is_16bit(type) || is_packed(type) ? 16 : 32;
}

double flushed(double value, unsigned width) {
  const double smallest_normal = width == 16 ? 0x1p-14 : width == 32 ? FLT_MIN : DBL_MIN;
  return std::fabs(value) < smallest_normal ? std::copysign(0.0, value) : value;
}

constexpr unsigned keeps_input_denormals = 1, keeps_output_denormals = 2;
constexpr unsigned round_toward_zero = 3;

class VectorOperation {
 public:
  VectorOperation(Wave& wave, const Instruction& instruction)
      : wave_(wave), instruction_(instruction), fields_(instruction.fields), row_(info(instruction.opcode)) {
    work_.opcode = instruction.opcode;
    work_.lanes = wave.exec();
    if (fields_.shuffle != LaneShuffle::none) shuffled_ = shuffled_source(wave, instruction, work_.lanes);
    if (row_.sources[2] == OperandType::mask) work_.mask_in = wave.scalar(instruction.sources[2]);
    if (row_.has(reads_vcc)) work_.mask_in = wave.scalar(Operand::vcc(wave.size));
  }

  void run() {
    if (!is_packed(row_.sources[0])) return run_once();
    is_packed(row_.results[0]) ? run_packed() : run_dot_product();
  }

 private:
  void run_once() {
    const LaneMask defined = evaluate(Half::low);
    if (row_.format != Format::vopc) write_result(defined);
    if (row_.has(writes_exec)) wave_.set_exec(work_.mask_out);
    for (unsigned slot = 0; slot < row_.result_count; ++slot) {
      if (row_.results[slot] != OperandType::mask) continue;
      check_mask_overlap(instruction_.results[slot]);
      wave_.set_scalar(instruction_.results[slot], work_.mask_out);
    }
  }

  void run_packed() {
    const LaneMask low_defined = evaluate(Half::low);
    const LaneWords low = result_words(16, 0);
    const LaneMask high_defined = evaluate(Half::high);
    const unsigned index = instruction_.results[0].index();
    wave_.set_vector(index, work_.lanes, low, low_defined, Half::low);
    wave_.set_vector(index, work_.lanes, result_words(16, 0), high_defined, Half::high);
  }

  /// The high halves' product is added to the unrounded result of the low ones.
  void run_dot_product() {
    LaneMask defined = evaluate(Half::low);
    work_.sources[2] = work_.result;
    defined &= read_source(0, Half::high) & read_source(1, Half::high);
    compute(work_);
    write_result(defined);
  }

  /// Section 6.2.4: a wave64 instruction runs as two halves, and the second would see the first one's mask.
  void check_mask_overlap(Operand mask) const {
    if (wave_.size == 32 || wave_.device.options.tolerates_other_compilers || mask.code == operand_code::null)
      return;
    for (unsigned slot = 0; slot < row_.source_count; ++slot)
      if (row_.sources[slot] != OperandType::mask && instruction_.sources[slot].code == mask.code)
        fault("in wave64 a lane mask may not overwrite an SGPR that the same instruction reads");
  }

  /// Returns the lanes whose result comes from real values.
  LaneMask evaluate(Half pass) {
    std::array<LaneMask, 3> defined{~LaneMask(0), ~LaneMask(0), ~LaneMask(0)};
    for (unsigned slot = 0; slot < row_.source_count; ++slot)
      if (row_.sources[slot] != OperandType::mask) defined[slot] = read_source(slot, pass);
    compute(work_);
    if (instruction_.opcode == Opcode::v_cndmask_b32)
      return (defined[0] & ~work_.mask_in) | (defined[1] & work_.mask_in);
    return combines_fields() ? defined[0] | defined[1] : defined[0] & defined[1] & defined[2];
  }

  /// These often put a real value beside one that nothing will read.
  bool combines_fields() const {
    using enum Opcode;
    const Opcode opcode = instruction_.opcode;
    return is_packed(row_.results[0]) != is_packed(row_.sources[0]) || opcode == v_perm_b32 ||
           opcode == v_bfi_b32 || opcode == v_alignbit_b32 || opcode == v_alignbyte_b32;
  }

  BitRange source_range(unsigned slot, OperandType type, Half pass) const {
    const unsigned width = width_of(type);
    if (fields_.uses_sdwa() && slot < 2) {
      const BitRange part = range_of(slot == 0 ? fields_.source0_part : fields_.source1_part);
      return {part.shift, std::min(part.width, width)};
    }
    if (width != 16) return {0, width};
    const unsigned high_selections = row_.format == Format::vop3p ? fields_.op_sel_hi : 7;
    return {((pass == Half::high ? high_selections : fields_.op_sel) >> slot & 1) * 16, 16};
  }

  /// Leaves the operand's bits in `numbers`, and returns the lanes where `half` is defined.
  LaneMask fetch(unsigned slot, OperandType type, Half half, LaneNumbers& numbers) const {
    const Operand operand = instruction_.sources[slot];
    const LaneWords* words = &shuffled_;
    LaneMask defined = ~LaneMask(0);
    if (slot != 0 || fields_.shuffle == LaneShuffle::none) {
      const VectorRegister& first = wave_.vector(operand.index(), work_.lanes);
      words = &first.words;
      defined = first.defined(half);
    }
    for (const unsigned lane : Lanes{work_.lanes}) numbers[lane].integer = (*words)[lane];
    if (!is_64bit(type)) return defined;
    const VectorRegister& second = wave_.vector(operand.index() + 1, work_.lanes);
    for (const unsigned lane : Lanes{work_.lanes}) numbers[lane].integer |= int64_t(second.words[lane]) << 32;
    return defined;  // A shift may well ignore the other register.
  }

  LaneMask read_source(unsigned slot, Half pass) {
    const Operand operand = instruction_.sources[slot];
    const OperandType type = source_type(instruction_.opcode, fields_, slot);
    const BitRange range = source_range(slot, type, pass);
    LaneNumbers& numbers = work_.sources[slot];
    if (operand.is_vgpr()) {
      const LaneMask defined = fetch(slot, type, range.half(), numbers);
      interpret(numbers, work_.lanes, slot, type, range, pass);
      return defined;
    }
    numbers[0].integer = int64_t(wave_.scalar(operand, instruction_.literal, type));
    interpret(numbers, 1, slot, type, range, pass);
    numbers.fill(Number(numbers[0]));
    return ~LaneMask(0);
  }

  /// From an operand's bits to the number that the operation sees.
  void interpret(LaneNumbers& numbers, LaneMask lanes, unsigned slot, OperandType type, BitRange range,
                 Half pass) const {
    const unsigned width = width_of(type);
    const uint64_t sign = uint64_t(1) << (width - 1);
    const unsigned negations = pass == Half::high ? fields_.negate_high : fields_.negate;
    const uint64_t kept = low_bits(width) & ~(fields_.absolute >> slot & 1 ? sign : 0),
                   flipped = negations >> slot & 1 ? sign : 0;
    const bool extends_part = fields_.sign_extend >> slot & 1, extends = is_signed(type);
    for (const unsigned lane : Lanes{lanes}) {
      const uint64_t part = uint64_t(numbers[lane].integer) >> range.shift & low_bits(range.width);
      const uint64_t bits = ((extends_part ? sign_extend(part, range.width) : part) & kept) ^ flipped;
      numbers[lane].integer = extends ? sign_extend(bits, width) : int64_t(bits);
    }
    if (!is_float(type) || works_on_bits(instruction_.opcode)) return;
    const bool flushes = !(denormal_mode(width) & keeps_input_denormals);
    for (const unsigned lane : Lanes{lanes}) {
      const int64_t bits = numbers[lane].integer;
      const double value = width == 32   ? single_value(uint32_t(bits))
                           : width == 16 ? half_value(uint16_t(bits))
                                         : std::bit_cast<double>(bits);
      numbers[lane].real = flushes ? flushed(value, width) : value;
    }
  }

  unsigned denormal_mode(unsigned width) const {
    if (width == 32 && row_.has(transcendental)) return 0;
    return wave_.denormal_mode >> (width == 32 ? 0 : 2) & 3;
  }

  uint64_t float_result(double value, unsigned width) const {
    const bool flushes = !(denormal_mode(width) & keeps_output_denormals);
    const unsigned rounding = wave_.round_mode >> (width == 32 ? 0 : 2) & 3;
    if (rounding != 0 && (width != 16 || rounding != round_toward_zero)) unsupported("this rounding mode");
    if (fields_.scale != OutputScale::none && flushes) {
      constexpr double factors[] = {1, 2, 4, 0.5};
      value = value * factors[unsigned(fields_.scale)] + 0.0;  // Scaling also turns -0 into 0.
    }
    if (fields_.clamp) value = value > 0 ? std::min(value, 1.0) : 0;
    if (width == 16) return half_bits(flushes ? flushed(value, width) : value, rounding == round_toward_zero);
    if (width == 32) value = float(value);
    if (flushes) value = flushed(value, width);
    return width == 32 ? single_bits(value) : std::bit_cast<uint64_t>(value);
  }

  uint64_t integer_result(int64_t value, unsigned width) const {
    if (!fields_.clamp || !row_.has(saturates)) return value;
    const bool has_sign = is_signed(row_.results[0]);
    const int64_t highest = int64_t(low_bits(width - has_sign));
    return std::clamp(value, has_sign ? ~highest : 0, highest);
  }

  LaneWords result_words(unsigned width, unsigned shift) const {
    // A pair that comes from two separate sources is already packed.
    const bool is_real = is_float(row_.results[0]) && (width == 16 || !is_packed(row_.results[0]));
    LaneWords words{};
    for (const unsigned lane : Lanes{work_.lanes}) {
      const Number number = work_.result[lane];
      const uint64_t bits =
          is_real ? float_result(number.real, width) : integer_result(number.integer, width);
      words[lane] = uint32_t((bits & low_bits(width)) >> shift);
    }
    return words;
  }

  void write_result(LaneMask defined) {
    const unsigned index = instruction_.results[0].index();
    const unsigned width = is_packed(row_.results[0]) ? 32 : width_of(row_.results[0]);
    const LaneWords words = result_words(width, 0);
    if (fields_.uses_sdwa()) return write_part(index, words, defined);
    const bool is_high = row_.has(high_half) || (fields_.op_sel & result_half_bit);
    wave_.set_vector(index, work_.lanes, words, defined,
                     width != 16 ? Half::both
                     : is_high   ? Half::high
                                 : Half::low);
    if (width == 64) wave_.set_vector(index + 1, work_.lanes, result_words(width, 32), defined);
  }

  void write_part(unsigned index, LaneWords words, LaneMask defined) {
    const BitRange range = range_of(fields_.result_part);
    const bool preserves = fields_.unused_bits == UnusedBits::preserve;
    if (preserves && range.width >= 16)
      return wave_.set_vector(index, work_.lanes, words, defined, range.half());
    const LaneWords& old = wave_.vector(index, 0).words;
    const uint32_t mask = uint32_t(low_bits(range.width)) << range.shift;
    for (const unsigned lane : Lanes{work_.lanes}) {
      const uint32_t extended = uint32_t(sign_extend(words[lane], range.width)) << range.shift;
      words[lane] = fields_.unused_bits == UnusedBits::sign_extend
                        ? extended
                        : (extended & mask) | (preserves ? old[lane] & ~mask : 0);
    }
    wave_.set_vector(index, work_.lanes, words, defined);
  }

  Wave& wave_;
  const Instruction& instruction_;
  const Fields& fields_;
  const OpcodeInfo& row_;
  Computation work_;
  LaneWords shuffled_;
};

}  // namespace

void execute_vector_alu(Wave& wave, const Instruction& instruction) {
  VectorOperation(wave, instruction).run();
}

}  // namespace mezzo::rdna2::sim
