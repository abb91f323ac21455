#include "backend/spirv/binary/writer.h"

#include <algorithm>

namespace mezzo::spirv {
namespace {

/// The specification reserves 0 for a generator that has no number in the Khronos registry.
constexpr uint32_t unregistered_generator = 0;

uint32_t mix(uint32_t hash, uint32_t word) { return uint32_t(((hash ^ word) * 0x9e3779b97f4a7c15ull) >> 32); }

}  // namespace

ModuleWriter::ModuleWriter(uint32_t version) : requirements(version), version_(version), table_(128) {
  requirements.require(spv::CapabilityShader);
  annotations.reserve(256);
  globals.reserve(512);
}

ModuleWriter::Interned ModuleWriter::intern_type(spv::Op opcode, WordSpan operands, uint32_t variant) {
  return intern(opcode, 0, operands, variant);
}

Id ModuleWriter::constant(spv::Op opcode, Id type, WordSpan operands) {
  return intern(opcode, type, operands, 0).id;
}

ModuleWriter::Interned ModuleWriter::intern(spv::Op opcode, Id type, WordSpan operands, uint32_t variant) {
  uint32_t hash = mix(mix(mix(0, opcode), type), variant);
  for (const uint32_t word : operands) hash = mix(hash, word);

  const size_t leading_words = type ? 3 : 2;
  const uint32_t first_word = uint32_t(leading_words + operands.size()) << spv::WordCountShift | opcode;
  size_t index = hash & (table_.size() - 1);
  for (; table_[index].id; index = (index + 1) & (table_.size() - 1)) {
    const Slot& slot = table_[index];
    const uint32_t* known = globals.data() + slot.offset;
    if (slot.hash == hash && slot.variant == variant && known[0] == first_word &&
        (!type || known[1] == type) && std::equal(operands.begin(), operands.end(), known + leading_words))
      return {slot.id, false};
  }

  const Id id = new_id();
  table_[index] = {hash, uint32_t(globals.size()), variant, id};
  if (type)
    append(globals, opcode, {type, id}, operands);
  else
    append(globals, opcode, {id}, operands);
  if (++interned_count_ * 2 > table_.size()) grow_table();
  return {id, true};
}

void ModuleWriter::grow_table() {
  std::vector<Slot> larger(table_.size() * 4);
  for (const Slot& slot : table_) {
    if (!slot.id) continue;
    size_t index = slot.hash & (larger.size() - 1);
    while (larger[index].id) index = (index + 1) & (larger.size() - 1);
    larger[index] = slot;
  }
  table_.swap(larger);
}

Id ModuleWriter::import(std::string_view name) {
  for (const auto& [known, id] : imports_)
    if (known == name) return id;
  if (name.starts_with("NonSemantic.") && version_ < version_1(6))
    requirements.require_extension("SPV_KHR_non_semantic_info");
  return imports_.emplace_back(name, new_id()).second;
}

Id ModuleWriter::string(std::string_view text) {
  const Id id = new_id();
  append_with_string(strings_, spv::OpString, {id}, text);
  return id;
}

void ModuleWriter::decorate(Id target, spv::Decoration decoration, WordList values) {
  append(annotations, spv::OpDecorate, {target, decoration}, values);
}

void ModuleWriter::decorate_member(Id structure, uint32_t member, spv::Decoration decoration,
                                   WordList values) {
  append(annotations, spv::OpMemberDecorate, {structure, member, decoration}, values);
}

Words ModuleWriter::finish() {
  for (const Words* section : {&preamble, &annotations, &globals, &functions}) requirements.scan(*section);
  requirements.settle();

  const auto sections = {&preamble, &strings_, &sources, &names, &annotations, &globals, &functions};
  size_t size = 128;
  for (const Words* section : sections) size += section->size();

  Words module;
  module.reserve(size);
  module.assign({spv::MagicNumber, version_, unregistered_generator, next_id_, 0});
  for (const spv::Capability capability : requirements.capabilities())
    append(module, spv::OpCapability, {capability});
  for (const std::string_view name : requirements.extensions())
    append_with_string(module, spv::OpExtension, {}, name);
  for (const auto& [name, id] : imports_) append_with_string(module, spv::OpExtInstImport, {id}, name);
  for (const Words* section : sections) module.insert(module.end(), section->begin(), section->end());
  return module;
}

}  // namespace mezzo::spirv
