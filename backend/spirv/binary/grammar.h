// The SPIR-V grammar: the name, operands and requirements of every opcode and enumerant.
#pragma once

#include "backend/spirv/binary/words.h"

namespace mezzo::spirv::grammar {

enum class OperandClass : uint8_t {
  result_type,
  result,
  id,
  integer,
  number,  ///< A literal of the instruction's result type.
  string,
  enumerant,
  flag,  ///< One bit of a mask.
  opcode,
  extended_instruction,
  integer_then_id,  ///< Pairs occur only in the tables: `decode` gives their two halves.
  id_then_integer,
};

/// An opcode or an enumerant. Where a value has several names, this is the most widely supported.
struct Entry {
  uint32_t value;
  uint16_t name_offset, extension_offset, first_operand, first_capability;
  uint8_t operand_count, capability_count;
  uint8_t core_minor_version;  ///< 0xff when no version has it without an extension.

  std::string_view name() const;
  /// Any one of these enables it. For a capability, these are the ones that it implies.
  std::span<const uint16_t> capabilities() const;
  /// The extension that a module of this version must declare for it, or nothing.
  std::string_view extension(uint32_t version) const;
};

const Entry& opcode(spv::Op value);
const Entry& capability(spv::Capability value);
const Entry& built_in(spv::BuiltIn value);
const Entry& glsl_instruction(uint32_t value);

struct Operand {
  OperandClass kind;
  WordSpan words;
  const Entry* entry = nullptr;  ///< For an enumerant, a flag or an opcode.
};

/// Whether some operand of the opcode is an enumerant or a mask.
bool has_enumerated_operands(const Entry& opcode);

/// Replaces `operands` by those of a valid instruction. The flags of one mask share their word.
void decode(WordSpan instruction, std::vector<Operand>& operands);

}  // namespace mezzo::spirv::grammar
