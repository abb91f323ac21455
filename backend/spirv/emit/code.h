// The instructions of the function being written.
//
// Two things keep the stream short. An instruction asked for through `reuse` is written once for as long as
// its region is open; regions nest as the IR's do, so the earlier one dominates. And an operation on nothing
// but specialization constants becomes one itself.
#pragma once

#include "backend/spirv/emit/declarations.h"

namespace mezzo::spirv {

class Code {
 public:
  /// With `constants_only` there is no function, and an instruction that cannot be a constant is an error.
  Code(Declarations& declarations, bool constants_only);

  bool is_for_constants() const { return constants_only_; }

  /// Where the next instructions come from.
  SourceLoc loc;

  Id emit(spv::Op opcode, Id type, WordSpan operands);
  Id emit(spv::Op opcode, Id type, WordList operands) { return emit(opcode, type, WordSpan(operands)); }
  /// For an instruction with no effect. Results of different `variant` stay apart.
  Id reuse(spv::Op opcode, Id type, WordSpan operands, uint32_t variant = 0);
  Id reuse(spv::Op opcode, Id type, WordList operands, uint32_t variant = 0) {
    return reuse(opcode, type, WordSpan(operands), variant);
  }
  /// What `reuse` would return if it needs to write nothing, or else 0.
  Id find(spv::Op opcode, Id type, WordSpan operands, uint32_t variant = 0);
  /// An instruction with no result.
  void effect(spv::Op opcode, WordList head, WordSpan tail = {});
  /// The operands that call `instruction` of GLSL.std.450, for an OpExtInst.
  WordBuffer glsl_call(uint32_t instruction, WordSpan arguments);
  /// The same bits as another type of integer.
  Id change_sign(Id value, ir::ValueType type, bool to_signed);

  void start_block(Id label);
  Id block() const { return block_; }
  void open_region();
  void close_region();

  Words words;

 private:
  Id as_constant(spv::Op opcode, Id type, WordSpan operands);
  void mark_line();

  Declarations& declarations_;
  const bool constants_only_;
  InstructionTable table_{words};
  std::vector<uint32_t> open_regions_{0};
  std::vector<uint8_t> region_is_open_{true};
  Id block_ = 0;
  SourceLoc marked_;
};

}  // namespace mezzo::spirv
