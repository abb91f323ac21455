// Collects the sections of a SPIR-V module in any order, and joins them in the order that the format demands.
#pragma once

#include "backend/spirv/binary/instruction_table.h"
#include "backend/spirv/binary/requirements.h"
#include "backend/spirv/binary/words.h"

namespace mezzo::spirv {

class ModuleWriter {
 public:
  explicit ModuleWriter(uint32_t version);

  uint32_t version() const { return version_; }
  Id new_id() { return next_id_++; }

  /// The one type with this opcode and operands. Types of different `variant` stay apart although they are
  /// spelled alike, as arrays with different strides must. `is_new` tells the caller when to decorate it.
  struct Interned {
    Id id;
    bool is_new;
  };
  Interned intern_type(spv::Op opcode, WordSpan operands, uint32_t variant);
  Id type(spv::Op opcode, WordList operands = {}) { return intern_type(opcode, operands, 0).id; }

  /// The one constant (or OpUndef, or OpSpecConstantOp) with this opcode, type and operands.
  Id constant(spv::Op opcode, Id type, WordSpan operands = {});

  /// The extended instruction set called `name`, which must outlive this object.
  Id import(std::string_view name);
  Id string(std::string_view text);

  void decorate(Id target, spv::Decoration decoration, WordList values = {});
  void decorate_member(Id structure, uint32_t member, spv::Decoration decoration, WordList values = {});

  /// The finished module, with every capability and extension that its contents need.
  Words finish();

  Requirements requirements;
  Words preamble;  ///< The memory model, entry point and execution modes.
  Words sources;
  Words names;
  Words annotations;
  Words globals;  ///< Types, constants and module-scope variables.
  Words functions;

 private:
  Interned intern(const InstructionTable::Key& key);

  uint32_t version_;
  Id next_id_ = 1;
  Words strings_;
  std::vector<std::pair<std::string_view, Id>> imports_;
  InstructionTable interned_{globals};
};

}  // namespace mezzo::spirv
