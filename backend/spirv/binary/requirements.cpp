#include "backend/spirv/binary/requirements.h"

#include <algorithm>
#include <bitset>

namespace mezzo::spirv {
namespace {

/// The lists here hold a few dozen items at most.
template <class Item>
bool add_once(std::vector<Item>& items, Item item) {
  if (std::ranges::contains(items, item)) return false;
  items.push_back(item);
  return true;
}

bool implies(spv::Capability declared, spv::Capability wanted) {
  const auto leads_on = [&](uint16_t implied) { return implies(spv::Capability(implied), wanted); };
  return declared == wanted || std::ranges::any_of(grammar::capability(declared).capabilities(), leads_on);
}

bool is_optional_member(WordSpan instruction) {
  return opcode_of(instruction) == spv::OpMemberDecorate && instruction[3] == spv::DecorationBuiltIn &&
         (instruction[4] == spv::BuiltInClipDistance || instruction[4] == spv::BuiltInCullDistance);
}

bool is_portable(uint16_t capability) {
  return capability != spv::CapabilityKernel &&
         !grammar::capability(spv::Capability(capability)).name().ends_with("NV");
}

}  // namespace

void Requirements::require(spv::Capability capability) {
  if (add_once(capabilities_, capability))
    require_extension(grammar::capability(capability).extension(version_));
}

void Requirements::require_extension(std::string_view name) {
  if (!name.empty()) add_once(extensions_, name);
}

void Requirements::require(const grammar::Entry& entry) {
  const auto choices = entry.capabilities();
  if (choices.empty() || choices[0] == spv::CapabilityShader)
    require_extension(entry.extension(version_));
  else
    add_once(open_, &entry);
}

void Requirements::scan(WordSpan stream) {
  std::bitset<512> settled;  // Core opcodes that were seen and whose operands cannot matter.
  std::vector<grammar::Operand> operands;
  for_each_instruction(stream, [&](WordSpan instruction) {
    const spv::Op opcode = opcode_of(instruction);
    if (opcode < settled.size() && settled[opcode]) return;
    const bool is_access = opcode == spv::OpLoad || opcode == spv::OpStore;
    if (is_access && instruction.size() <= 4) return;
    if (is_optional_member(instruction)) return;

    const grammar::Entry& entry = grammar::opcode(opcode);
    require(entry);
    if (!grammar::has_enumerated_operands(entry)) {
      if (opcode < settled.size()) settled.set(opcode);
      return;
    }
    grammar::decode(instruction, operands);
    for (const grammar::Operand& operand : operands)
      if (operand.entry) require(*operand.entry);
  });
}

bool Requirements::enables(spv::Capability wanted) const {
  return std::ranges::any_of(capabilities_,
                             [&](spv::Capability declared) { return implies(declared, wanted); });
}

void Requirements::settle() {
  // Forced choices go first, since they may serve the others.
  std::ranges::stable_sort(open_, {}, &grammar::Entry::capability_count);
  for (const grammar::Entry* entry : open_) {
    const auto choices = entry->capabilities();
    if (std::ranges::any_of(choices, [&](uint16_t choice) { return enables(spv::Capability(choice)); }))
      continue;
    const auto portable = std::ranges::find_if(choices, is_portable);
    require(spv::Capability(portable != choices.end() ? *portable : choices[0]));
  }
  open_.clear();
}

}  // namespace mezzo::spirv
