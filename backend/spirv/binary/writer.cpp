#include "backend/spirv/binary/writer.h"

#include "ir/diagnostics.h"

namespace mezzo::spirv {
namespace {

/// The specification reserves 0 for a generator that has no number in the Khronos registry.
constexpr uint32_t unregistered_generator = 0;
constexpr Id largest_bound = 0x3fffff;

}  // namespace

ModuleWriter::ModuleWriter(uint32_t version) : requirements(version), version_(version) {
  requirements.require(spv::CapabilityShader);
  annotations.reserve(256);
  globals.reserve(512);
}

ModuleWriter::Interned ModuleWriter::intern_type(spv::Op opcode, WordSpan operands, uint32_t variant) {
  return intern({opcode, 0, operands, variant});
}

Id ModuleWriter::constant(spv::Op opcode, Id type, WordSpan operands) {
  return intern({opcode, type, operands}).id;
}

ModuleWriter::Interned ModuleWriter::intern(const InstructionTable::Key& key) {
  InstructionTable::Slot& slot = interned_.find(key);
  if (slot.id) return {slot.id, false};
  const Id id = new_id();
  interned_.add(slot, key, id);
  return {id, true};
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
  if (next_id_ > largest_bound) throw CompileError({}, "the shader needs more ids than SPIR-V allows");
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
  for (const Words* section : sections) module.append_range(*section);
  return module;
}

}  // namespace mezzo::spirv
