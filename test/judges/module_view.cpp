#include "test/judges/module_view.h"

#include "backend/spirv/binary/grammar.h"

namespace mezzo::test {

using spirv::opcode_of;
using spirv::grammar::OperandClass;

ModuleView::ModuleView(WordSpan module) : module_(module), definitions_(module[3]) {
  std::vector<spirv::grammar::Operand> operands;
  bool in_code = false;
  spirv::for_each_instruction(module.subspan(spirv::header_words), [&](WordSpan words) {
    instructions_.push_back(words);
    in_code |= opcode_of(words) == spv::OpFunction;
    if (opcode_of(words) == spv::OpDecorate) decorations_.emplace(Target{words[1]}, words.subspan(2));
    if (opcode_of(words) == spv::OpMemberDecorate)
      decorations_.emplace(Target{words[1], words[2]}, words.subspan(3));
    spirv::grammar::decode(words, operands);
    for (const auto& operand : operands) {
      if (operand.kind == OperandClass::result) definitions_[operand.words[0]] = words;
      if (operand.kind == OperandClass::id && in_code) note_uses(words, operand.words[0]);
    }
  });
}

void ModuleView::note_uses(WordSpan instruction, Id operand) {
  if (definitions_[operand].empty() || opcode(operand) != spv::OpVariable) return;
  used_.insert({operand});
  if (opcode_of(instruction) != spv::OpAccessChain || instruction.size() < 5) return;
  if (opcode(instruction[4]) == spv::OpConstant) used_.insert({operand, definition(instruction[4])[3]});
}

std::vector<WordSpan> ModuleView::all(spv::Op wanted) const {
  std::vector<WordSpan> found;
  for (const WordSpan instruction : instructions_)
    if (opcode_of(instruction) == wanted) found.push_back(instruction);
  return found;
}

std::vector<Id> ModuleView::variables(spv::StorageClass storage) const {
  std::vector<Id> found;
  for (const WordSpan variable : all(spv::OpVariable))
    if (variable[3] == storage) found.push_back(variable[2]);
  return found;
}

std::vector<WordSpan> ModuleView::decorations(Target target) const {
  std::vector<WordSpan> found;
  for (auto [next, end] = decorations_.equal_range(target); next != end; ++next)
    found.push_back(next->second);
  return found;
}

std::optional<uint32_t> ModuleView::decoration(Target target, spv::Decoration kind) const {
  for (const WordSpan words : decorations(target))
    if (words[0] == kind) return words.size() > 1 ? words[1] : 0;
  return std::nullopt;
}

bool ModuleView::has_mode(spv::ExecutionMode mode) const {
  for (const WordSpan instruction : all(spv::OpExecutionMode))
    if (instruction[2] == mode) return true;
  return false;
}

}  // namespace mezzo::test
