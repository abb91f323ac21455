// Builds the opcode table at compile time, and relates opcodes through the regularities of their numbers.
#include "backend/rdna2/isa/opcodes.h"

#include <cassert>

namespace mezzo::rdna2 {
namespace {

using namespace property;

consteval OperandType parse_type(std::string_view word) {
  constexpr std::string_view names[] = {"_",   "u16", "i16", "f16", "u16x2", "i16x2", "f16x2",
                                        "u32", "i32", "f32", "u64", "i64",   "f64",   "mask",
                                        "x3",  "x4",  "x8",  "x16", "var"};
  unsigned index = 0;
  while (names[index] != word) ++index;  // An unknown name runs off the array, which fails the build.
  return OperandType(index);
}

consteval Unit unit_of(Format format, uint32_t properties) {
  if (properties & interpolates) return Unit::interpolation;
  if (properties & branches) return Unit::branch;
  if (format == Format::pseudo || format == Format::sopp) return Unit::control;
  if (format == Format::sopk && (properties & effect)) return Unit::control;
  if (format < Format::smem) return Unit::scalar_alu;
  if (format == Format::smem) return Unit::scalar_memory;
  if (format <= Format::vop3p) return Unit::vector_alu;
  if (format == Format::ds) return Unit::shared_memory;
  if (format == Format::mimg) return Unit::texture;
  return format == Format::exp ? Unit::exports : Unit::vector_memory;
}

consteval OpcodeInfo make_row(std::string_view name, Format format, unsigned number,
                              std::string_view signature, uint32_t properties) {
  OpcodeInfo row{};
  for (const char letter : name) row.spelling[row.name_length++] = letter;
  if (format > Format::smem && !(properties & ignores_exec)) properties |= reads_exec;
  row.properties = properties;
  row.number = uint16_t(number);
  row.format = format;
  row.unit = unit_of(format, properties);
  bool in_results = false;
  for (size_t start = 0, end = 0; start < signature.size(); start = ++end) {
    while (end < signature.size() && signature[end] != ' ') ++end;
    const std::string_view word = signature.substr(start, end - start);
    if (word == "->")
      in_results = true;
    else if (in_results)
      row.results[row.result_count++] = parse_type(word);
    else
      row.sources[row.source_count++] = parse_type(word);
  }
  return row;
}

#define OP(name, format, number, signature, properties) \
  constexpr OpcodeInfo row_##name = make_row(#name, Format::format, number, signature, properties);
#include "backend/rdna2/isa/opcodes.def"
#undef OP

}  // namespace

constexpr std::array<OpcodeInfo, opcode_count> opcode_table = {
#define OP(name, ...) row_##name,
#include "backend/rdna2/isa/opcodes.def"
#undef OP
};

namespace {

/// Only VOP3 numbers pass 255, so each other format gets 256 entries and VOP3 the last 1024.
constexpr unsigned number_slot(Format format, unsigned number) {
  return (format == Format::vop3 ? unsigned(Format::exp) + 1 : unsigned(format)) * 256 + number;
}

/// Holds `Opcode::label` where no opcode has the number.
constexpr auto opcode_by_number = [] {
  std::array<Opcode, number_slot(Format::vop3, 1024)> opcodes{};
  for (unsigned index = 0; index < opcode_count; ++index)
    opcodes[number_slot(opcode_table[index].format, opcode_table[index].number)] = Opcode(index);
  return opcodes;
}();

constexpr unsigned less_bit = 1, greater_bit = 4;
constexpr unsigned exec_compare_distance = 16, immediate_compare_distance = 3;

/// Scalar comparisons, in the order of their numbers.
constexpr Condition scalar_conditions[] = {Condition::equal,   Condition::less_or_greater,
                                           Condition::greater, Condition::greater_or_equal,
                                           Condition::less,    Condition::less_or_equal};

Opcode with_condition(Opcode compare, Condition condition) {
  const OpcodeInfo& row = info(compare);
  if (row.format == Format::vopc) {
    const Opcode changed = vector_compare(condition, row.sources[0]);
    return row.has(writes_exec) ? compare_to_exec(changed) : changed;
  }
  const Opcode changed = scalar_compare(condition, row.sources[0]);
  return row.format == Format::sopk ? compare_to_immediate(changed) : changed;
}

Opcode less_than(OperandType type) {
  switch (type) {
    case OperandType::f16: return Opcode::v_cmp_lt_f16;
    case OperandType::f32: return Opcode::v_cmp_lt_f32;
    case OperandType::f64: return Opcode::v_cmp_lt_f64;
    case OperandType::i16: return Opcode::v_cmp_lt_i16;
    case OperandType::i32: return Opcode::v_cmp_lt_i32;
    case OperandType::i64: return Opcode::v_cmp_lt_i64;
    case OperandType::u16: return Opcode::v_cmp_lt_u16;
    case OperandType::u32: return Opcode::v_cmp_lt_u32;
    default: assert(type == OperandType::u64); return Opcode::v_cmp_lt_u64;
  }
}

// Bits of a sampling opcode's number.
constexpr unsigned sample_compares = 8, sample_offsets = 16, sample_base = 32, gather_base = 64,
                   sample_g16 = 128;

}  // namespace

std::optional<Opcode> find_opcode(Format format, unsigned number) {
  if (number >= (format == Format::vop3 ? 1024u : 256u)) return std::nullopt;
  const Opcode opcode = opcode_by_number[number_slot(format, number)];
  if (opcode == Opcode::label) return std::nullopt;
  return opcode;
}

std::optional<Opcode> swapped_opcode(Opcode opcode) {
  const OpcodeInfo& row = info(opcode);
  if (row.has(commutes)) return opcode;
  if (row.has(compares) && row.format != Format::sopk) {
    const unsigned outcomes = unsigned(condition_of(opcode));
    const bool symmetric = bool(outcomes & less_bit) == bool(outcomes & greater_bit);
    return symmetric ? opcode : with_condition(opcode, Condition(outcomes ^ (less_bit | greater_bit)));
  }
  using enum Opcode;
  constexpr Opcode reversals[][2] = {{v_sub_f32, v_subrev_f32},
                                     {v_sub_f16, v_subrev_f16},
                                     {v_sub_nc_u32, v_subrev_nc_u32},
                                     {v_sub_co_u32, v_subrev_co_u32},
                                     {v_sub_co_ci_u32, v_subrev_co_ci_u32}};
  for (const auto& [forward, reversed] : reversals) {
    if (opcode == forward) return reversed;
    if (opcode == reversed) return forward;
  }
  return std::nullopt;
}

Condition condition_of(Opcode compare) {
  const OpcodeInfo& row = info(compare);
  assert(row.has(compares));
  if (row.format == Format::sopc) return scalar_conditions[row.number % 6];
  if (row.format == Format::sopk) return scalar_conditions[(row.number - immediate_compare_distance) % 6];
  // Each type's rows run in the order of `Condition`, a v_cmp and a v_cmpx for each.
  return Condition((unsigned(compare) - unsigned(less_than(row.sources[0]))) / 2 + 1);
}

Opcode inverse_compare(Opcode compare) {
  const unsigned all_outcomes = is_float(info(compare).sources[0]) ? 15 : 7;
  return with_condition(compare, Condition(unsigned(condition_of(compare)) ^ all_outcomes));
}

Opcode compare_to_exec(Opcode compare) {
  assert(info(compare).format == Format::vopc && !info(compare).has(writes_exec));
  return *find_opcode(Format::vopc, info(compare).number + exec_compare_distance);
}

Opcode compare_to_immediate(Opcode compare) {
  assert(info(compare).format == Format::sopc && !is_64bit(info(compare).sources[0]));
  return *find_opcode(Format::sopk, info(compare).number + immediate_compare_distance);
}

Opcode vector_compare(Condition condition, OperandType type) {
  if (!is_float(type) && condition == Condition::not_equal) condition = Condition::less_or_greater;
  assert(is_float(type) || condition < Condition::ordered);
  return Opcode(unsigned(less_than(type)) + (unsigned(condition) - 1) * 2);
}

Opcode scalar_compare(Condition condition, OperandType type) {
  if (condition == Condition::not_equal) condition = Condition::less_or_greater;
  assert(condition < Condition::ordered);
  unsigned position = 0;
  while (scalar_conditions[position] != condition) ++position;
  assert(!is_64bit(type) || position < 2);
  const Opcode equal = is_64bit(type)             ? Opcode::s_cmp_eq_u64
                       : type == OperandType::i32 ? Opcode::s_cmp_eq_i32
                                                  : Opcode::s_cmp_eq_u32;
  return *find_opcode(Format::sopc, info(equal).number + position);
}

SampleKind sample_kind(Opcode sample) {
  assert(info(sample).has(samples));
  using enum SampleKind::Level;
  constexpr SampleKind::Level levels[] = {implicit, implicit, gradients, gradients,
                                          given,    biased,   biased,    zero};
  const unsigned number = info(sample).number;
  const unsigned variant = number & 7;
  return {.level = levels[variant],
          .clamps_level = variant == 1 || variant == 3 || variant == 6,
          .compares = (number & sample_compares) != 0,
          .has_offsets = (number & sample_offsets) != 0,
          .gathers = (number & gather_base) != 0,
          .half_gradients = (number & sample_g16) != 0};
}

std::optional<Opcode> sample_opcode(SampleKind kind) {
  if (kind.clamps_level && (kind.level == SampleKind::Level::given || kind.level == SampleKind::Level::zero))
    return std::nullopt;
  constexpr unsigned variants[] = {0, 2, 4, 5, 7};
  return find_opcode(Format::mimg, (kind.gathers ? gather_base : sample_base) +
                                       variants[unsigned(kind.level)] + kind.clamps_level +
                                       kind.compares * sample_compares + kind.has_offsets * sample_offsets +
                                       kind.half_gradients * sample_g16);
}

}  // namespace mezzo::rdna2
