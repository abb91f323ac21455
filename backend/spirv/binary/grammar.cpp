#include "backend/spirv/binary/grammar.h"

#include <algorithm>

namespace mezzo::spirv::grammar {
namespace {

struct OperandRule {
  uint8_t kind;
  bool repeats;
};

struct Kind {
  OperandClass operand_class;
  uint16_t first_entry, entry_count;  // Sorted by value.
};

#include "grammar_tables.inc"

const Entry& find(uint8_t kind, uint32_t value) {
  const std::span all(entries + kinds[kind].first_entry, kinds[kind].entry_count);
  const auto found = std::ranges::lower_bound(all, value, {}, &Entry::value);
  assert(found != all.end() && found->value == value);
  return *found;
}

std::span<const OperandRule> rules_of(const Entry& entry) {
  return {operand_rules + entry.first_operand, entry.operand_count};
}

struct Decoder {
  WordSpan rest;
  std::vector<Operand>& operands;

  void take(OperandClass kind, size_t length = 1, const Entry* entry = nullptr) {
    operands.push_back({kind, rest.first(length), entry});
    rest = rest.subspan(length);
  }

  /// Optional operands come last, so running out of words is all that marks them absent.
  void read_all(std::span<const OperandRule> rules) {
    for (const OperandRule rule : rules) {
      if (!rest.empty()) read(rule.kind);
      while (rule.repeats && !rest.empty()) read(rule.kind);
    }
  }

  /// The parameters of a mask's flags follow it, lowest bit first.
  void read_mask(uint8_t kind) {
    const WordSpan mask = rest.first(1);
    rest = rest.subspan(1);
    const size_t first = operands.size();
    uint32_t bits = mask[0];
    do {
      operands.push_back({OperandClass::flag, mask, &find(kind, bits & -bits)});
      bits &= bits - 1;
    } while (bits);
    for (size_t flag = first, end = operands.size(); flag < end; ++flag)
      read_all(rules_of(*operands[flag].entry));
  }

  void read(uint8_t kind) {
    switch (const OperandClass operand_class = kinds[kind].operand_class) {
      case OperandClass::number: return take(operand_class, rest.size());
      case OperandClass::string: return take(operand_class, string_words(string_at(rest)));
      case OperandClass::flag: return read_mask(kind);
      case OperandClass::enumerant:
        take(operand_class, 1, &find(kind, rest[0]));
        return read_all(rules_of(*operands.back().entry));
      case OperandClass::opcode:  // Its result type and id are those of the enclosing OpSpecConstantOp.
        take(operand_class, 1, &find(kind_Opcode, rest[0]));
        return read_all(rules_of(*operands.back().entry).subspan(2));
      case OperandClass::integer_then_id: take(OperandClass::integer); return take(OperandClass::id);
      case OperandClass::id_then_integer: take(OperandClass::id); return take(OperandClass::integer);
      default: return take(operand_class);
    }
  }
};

}  // namespace

std::string_view Entry::name() const { return names + name_offset; }

std::span<const uint16_t> Entry::capabilities() const {
  return {capability_lists + first_capability, capability_count};
}

std::string_view Entry::extension(uint32_t version) const {
  return version < version_1(core_minor_version) ? names + extension_offset : "";
}

const Entry& opcode(spv::Op value) { return find(kind_Opcode, value); }
const Entry& capability(spv::Capability value) { return find(kind_Capability, value); }
const Entry& built_in(spv::BuiltIn value) { return find(kind_BuiltIn, value); }
const Entry& glsl_instruction(uint32_t value) { return find(kind_GlslInstruction, value); }

bool has_enumerated_operands(const Entry& opcode) {
  return std::ranges::any_of(rules_of(opcode),
                             [](OperandRule rule) { return kinds[rule.kind].entry_count > 0; });
}

void decode(WordSpan instruction, std::vector<Operand>& operands) {
  operands.clear();
  Decoder{instruction.subspan(1), operands}.read_all(rules_of(opcode(opcode_of(instruction))));
}

}  // namespace mezzo::spirv::grammar
