#include "test/backend/spirv/interface.h"

#include "backend/spirv/binary/grammar.h"

namespace mezzo::test {
namespace {

using spirv::grammar::OperandClass;

class Speller {
 public:
  explicit Speller(const ModuleView& module) : module_(module) {}

  /// The operands from `first` on, with each id replaced by its definition.
  std::string operands(WordSpan instruction, size_t first) {
    std::vector<spirv::grammar::Operand> decoded;
    spirv::grammar::decode(instruction, decoded);
    std::string text;
    uint32_t member = 0;
    for (const auto& operand : std::span(decoded).subspan(first)) {
      if (operand.kind == OperandClass::result) continue;
      const bool is_id = operand.kind == OperandClass::id || operand.kind == OperandClass::result_type;
      text += ' ' + (is_id           ? id(operand.words[0])
                     : operand.entry ? std::string(operand.entry->name())
                                     : std::to_string(operand.words[0]));
      if (spirv::opcode_of(instruction) == spv::OpTypeStruct) text += decorations({instruction[1], member++});
    }
    return text;
  }

  std::string id(Id subject) {
    const WordSpan words = module_.definition(subject);
    const spv::Op opcode = module_.opcode(subject);
    // Either compiler may spell a computed length in its own way.
    if (opcode == spv::OpSpecConstantOp) return "computed";
    if (opcode == spv::OpConstant) return std::to_string(words[3]);
    if (opcode == spv::OpTypePointer && words[2] == spv::StorageClassPhysicalStorageBuffer)
      return "reference";
    return '(' + std::string(spirv::grammar::opcode(opcode).name().substr(2)) + operands(words, 0) +
           decorations({subject}) + ')';
  }

  std::string decorations(Target target) {
    std::set<std::string> sorted;
    for (const WordSpan decoration : module_.decorations(target)) {
      // Precision has tests of its own, since glslang's is often wrong; the others only describe the code.
      if (decoration[0] == spv::DecorationRelaxedPrecision || decoration[0] == spv::DecorationNonUniform)
        continue;
      Words instruction;
      spirv::append(instruction, spv::OpDecorate, {target.id}, decoration);
      sorted.insert(operands(instruction, 1));
    }
    std::string text;
    for (const std::string& one : sorted) text += one;
    return text;
  }

 private:
  const ModuleView& module_;
};

}  // namespace

InterfaceText::InterfaceText(const ModuleView& module) {
  Speller speller(module);
  for (const WordSpan mode : module.all(spv::OpExecutionMode)) lines.insert(speller.operands(mode, 1));
  for (const WordSpan decoration : module.all(spv::OpDecorate)) {
    const bool sizes_workgroup = decoration[2] == spv::DecorationBuiltIn &&
                                 module.opcode(decoration[1]) == spv::OpSpecConstantComposite;
    if (decoration[2] == spv::DecorationSpecId || sizes_workgroup) lines.insert(speller.id(decoration[1]));
  }
  for (const WordSpan variable : module.all(spv::OpVariable)) {
    const Id id = variable[2];
    if (variable[3] == spv::StorageClassFunction || variable[3] == spv::StorageClassPrivate ||
        variable[3] == spv::StorageClassWorkgroup)
      continue;
    Id element = module.pointee(id);
    if (module.opcode(element) == spv::OpTypeArray) element = module.definition(element)[2];
    if (!module.decoration({id}, spv::DecorationBuiltIn) &&
        !module.decoration({element, 0}, spv::DecorationBuiltIn)) {
      lines.insert(speller.id(id));
      if (!module.is_used({id})) unused_lines.insert(speller.id(id));
      continue;
    }
    declared_built_ins.insert(speller.id(id));
    if (module.is_used({id})) used_built_ins.insert(speller.id(id));
  }
}

}  // namespace mezzo::test
