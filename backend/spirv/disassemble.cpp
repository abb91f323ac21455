// Prints a module in the assembly syntax of SPIRV-Tools. Ids get readable names where the module suggests
// one: from OpName, from a built-in decoration, or from the definition of a type or constant.

#include "backend/spirv/disassemble.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <unordered_set>

#include "backend/spirv/binary/grammar.h"

namespace mezzo::spirv {
namespace {

using grammar::Operand;
using grammar::OperandClass;

constexpr size_t opcode_column = 20;
constexpr size_t longest_derived_name = 48;

/// Decimal where that is exact in any reader. Infinities and NaNs are hexadecimal with the exponent one past
/// the largest, and denormals are hexadecimal because C libraries report them as range errors.
std::string float_text(uint64_t bits, unsigned width) {
  const int fraction_bits = width == 16 ? 10 : width == 32 ? 23 : 52;
  const int bias = (1 << (width - fraction_bits - 2)) - 1;
  const uint64_t fraction = bits & ((1ull << fraction_bits) - 1);
  const int exponent = int(bits >> fraction_bits) & (2 * bias + 1);
  const char* sign = bits >> (width - 1) & 1 ? "-" : "";
  if (exponent == 2 * bias + 1)
    return fmt::format("{}0x1.{:013x}p+{}", sign, fraction << (52 - fraction_bits), bias + 1);

  const double magnitude =
      exponent ? std::ldexp(double(fraction | 1ull << fraction_bits), exponent - bias - fraction_bits)
               : std::ldexp(double(fraction), 1 - bias - fraction_bits);
  if (exponent == 0 && fraction != 0) return fmt::format("{}{:a}", sign, magnitude);
  return width == 64 ? fmt::format("{}{}", sign, magnitude) : fmt::format("{}{}", sign, float(magnitude));
}

std::string quoted(std::string_view text) {
  std::string result = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') result += '\\';
    result += letter;
  }
  return result + '"';
}

/// Keeps what may stand in an id, which must not look like a number.
std::string identifier(std::string_view text) {
  std::string result = text[0] >= '0' && text[0] <= '9' ? "_" : "";
  for (const char letter : text) {
    const bool is_plain =
        (letter >= '0' && letter <= '9') || ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z');
    result += is_plain ? letter : letter == '-' ? 'n' : '_';
  }
  return result;
}

class Disassembler {
 public:
  explicit Disassembler(WordSpan module) : module_(module), names_(module[3]), definitions_(module[3]) {}

  std::string run(std::string_view remark) {
    const WordSpan body = module_.subspan(header_words);
    for_each_instruction(body, [&](WordSpan instruction) { learn(instruction); });
    text_ = fmt::format("; SPIR-V\n; Version: 1.{}\n; Bound: {}\n", module_[1] >> 8 & 0xff, module_[3]);
    if (!remark.empty()) text_ += fmt::format("; {}\n", remark);
    for_each_instruction(body, [&](WordSpan instruction) { print(instruction); });
    return std::move(text_);
  }

 private:
  std::string name(Id id) const { return names_[id].empty() ? std::to_string(id) : names_[id]; }

  void suggest(Id id, std::string_view text) {
    if (text.empty() || !names_[id].empty()) return;
    names_[id] = identifier(text);
    while (!taken_.insert(names_[id]).second) names_[id] += fmt::format("_{}", id);
  }

  std::string number_text(Id type, WordSpan words) const {
    const WordSpan definition = definitions_[type];
    const unsigned width = definition[2];
    const uint64_t bits = words[0] | (words.size() > 1 ? uint64_t(words[1]) << 32 : 0);
    if (opcode_of(definition) == spv::OpTypeFloat) return float_text(bits, width);
    if (!definition[3]) return std::to_string(bits);
    return std::to_string(width == 64 ? int64_t(bits) : int32_t(bits));
  }

  std::string derived_name(WordSpan words) const {
    const auto by_width = [&](unsigned width) { return std::countr_zero(width) - 3; };
    static constexpr const char* integers[] = {"char", "short", "int", "long"};
    static constexpr const char* floats[] = {"", "half", "float", "double"};
    switch (opcode_of(words)) {
      case spv::OpExtInstImport: return string_at(words.subspan(2)) == "GLSL.std.450" ? "glsl" : "";
      case spv::OpTypeVoid: return "void";
      case spv::OpTypeBool: return "bool";
      case spv::OpTypeInt: return fmt::format("{}{}", words[3] ? "" : "u", integers[by_width(words[2])]);
      case spv::OpTypeFloat: return floats[by_width(words[2])];
      case spv::OpTypeVector: return fmt::format("v{}{}", words[3], name(words[2]));
      case spv::OpTypeMatrix: return fmt::format("mat{}{}", words[3], name(words[2]));
      case spv::OpTypeArray: return fmt::format("arr_{}_{}", name(words[2]), name(words[3]));
      case spv::OpTypeRuntimeArray: return "arr_" + name(words[2]);
      case spv::OpTypePointer: return fmt::format("ptr_{}_{}", operands_[1].entry->name(), name(words[3]));
      case spv::OpConstantTrue: return "true";
      case spv::OpConstantFalse: return "false";
      case spv::OpConstant: return name(words[1]) + "_" + number_text(words[1], words.subspan(3));
      default: return "";
    }
  }

  const Operand* result() const {
    for (const Operand& operand : operands_)
      if (operand.kind == OperandClass::result) return &operand;
    return nullptr;
  }

  void learn(WordSpan instruction) {
    grammar::decode(instruction, operands_);
    const spv::Op opcode = opcode_of(instruction);
    if (opcode == spv::OpName) suggest(instruction[1], string_at(instruction.subspan(2)));
    if (opcode == spv::OpDecorate && instruction[2] == spv::DecorationBuiltIn)
      suggest(instruction[1], fmt::format("gl_{}", operands_[2].entry->name()));
    if (const Operand* defined = result()) {
      definitions_[defined->words[0]] = instruction;
      const std::string derived = derived_name(instruction);
      if (derived.size() <= longest_derived_name) suggest(defined->words[0], derived);
    }
  }

  std::string operand_text(WordSpan instruction, const Operand& operand) const {
    switch (operand.kind) {
      case OperandClass::result_type:
      case OperandClass::id: return "%" + name(operand.words[0]);
      case OperandClass::number: return number_text(instruction[1], operand.words);
      case OperandClass::string: return quoted(string_at(operand.words));
      case OperandClass::enumerant:
      case OperandClass::flag: return std::string(operand.entry->name());
      case OperandClass::opcode: return std::string(operand.entry->name().substr(2));
      case OperandClass::extended_instruction:
        if (string_at(definitions_[instruction[3]].subspan(2)) == "GLSL.std.450")
          return std::string(grammar::glsl_instruction(operand.words[0]).name());
        [[fallthrough]];
      default: return std::to_string(operand.words[0]);
    }
  }

  void print(WordSpan instruction) {
    grammar::decode(instruction, operands_);
    const Operand* defined = result();
    const std::string target = defined ? fmt::format("%{} = ", name(defined->words[0])) : "";
    text_ += fmt::format("{:>{}}{}", target, opcode_column, grammar::opcode(opcode_of(instruction)).name());
    const uint32_t* previous_word = nullptr;
    for (const Operand& operand : operands_) {
      if (&operand == defined) continue;
      text_ += operand.words.data() == previous_word ? '|' : ' ';
      text_ += operand_text(instruction, operand);
      previous_word = operand.words.data();
    }
    text_ += '\n';
  }

  WordSpan module_;
  std::vector<std::string> names_;
  std::vector<WordSpan> definitions_;
  std::unordered_set<std::string> taken_;
  std::vector<Operand> operands_;
  std::string text_;
};

}  // namespace

std::string disassemble(std::span<const uint32_t> module, std::string_view remark) {
  return Disassembler(module).run(remark);
}

}  // namespace mezzo::spirv
