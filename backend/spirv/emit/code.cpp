#include "backend/spirv/emit/code.h"

#include <algorithm>

#include "ir/diagnostics.h"

namespace mezzo::spirv {
namespace {

/// How many leading operands are ids, for an opcode that OpSpecConstantOp takes in a shader; otherwise 0.
/// Divisions move there only when they must, since they would leave the test that guards their divisor
/// behind.
size_t constant_operand_count(spv::Op opcode, size_t operand_count, bool must) {
  switch (opcode) {
    case spv::OpCompositeExtract: return 1;
    case spv::OpCompositeInsert:
    case spv::OpVectorShuffle: return 2;
    case spv::OpSNegate:
    case spv::OpIAdd:
    case spv::OpISub:
    case spv::OpIMul: return operand_count;
    case spv::OpSConvert:
    case spv::OpUConvert:
    case spv::OpFConvert:
    case spv::OpUDiv:
    case spv::OpSDiv:
    case spv::OpUMod:
    case spv::OpSMod: return must ? operand_count : 0;
    default:
      const bool is_logic_or_comparison = opcode >= spv::OpLogicalEqual && opcode <= spv::OpSLessThanEqual;
      const bool is_bitwise = opcode >= spv::OpShiftRightLogical && opcode <= spv::OpNot;
      return is_logic_or_comparison || is_bitwise ? operand_count : 0;
  }
}

}  // namespace

Code::Code(Declarations& declarations, bool constants_only)
    : declarations_(declarations), constants_only_(constants_only) {}

Id Code::as_constant(spv::Op opcode, Id type, WordSpan operands) {
  if (declarations_.shader.spec_constants.empty()) return 0;
  const WordSpan ids = operands.first(constant_operand_count(opcode, operands.size(), constants_only_));
  if (!ids.empty() && std::ranges::all_of(ids, [&](Id id) { return declarations_.is_constant(id); })) {
    WordBuffer operation{opcode};
    operation.append(operands);
    return declarations_.computed_constant(type, operation);
  }
  if (constants_only_)
    throw CompileError(loc, "SPIR-V cannot compute this array length from specialization constants");
  return 0;
}

void Code::mark_line() {
  if (!declarations_.options.debug_sources || !loc.known() ||
      (loc.line == marked_.line && loc.file == marked_.file))
    return;
  marked_ = loc;
  append(words, spv::OpLine, {declarations_.file_name(loc.file), loc.line, loc.column});
}

Id Code::emit(spv::Op opcode, Id type, WordSpan operands) {
  if (const Id constant = as_constant(opcode, type, operands)) return constant;
  mark_line();
  const Id id = declarations_.module.new_id();
  append(words, opcode, {type, id}, operands);
  return id;
}

Id Code::reuse(spv::Op opcode, Id type, WordSpan operands, uint32_t variant) {
  if (const Id constant = as_constant(opcode, type, operands)) return constant;
  const InstructionTable::Key key{opcode, type, operands, variant};
  InstructionTable::Slot& slot = table_.find(key);
  if (slot.id && region_is_open_[slot.region]) return slot.id;
  mark_line();
  const Id id = declarations_.module.new_id();
  table_.add(slot, key, id, open_regions_.back());
  return id;
}

Id Code::find(spv::Op opcode, Id type, WordSpan operands, uint32_t variant) {
  const InstructionTable::Slot& slot = table_.find({opcode, type, operands, variant});
  return region_is_open_[slot.region] ? slot.id : 0;
}

void Code::effect(spv::Op opcode, WordList head, WordSpan tail) {
  mark_line();
  append(words, opcode, head, tail);
}

WordBuffer Code::glsl_call(uint32_t instruction, WordSpan arguments) {
  WordBuffer operands{declarations_.module.import("GLSL.std.450"), instruction};
  operands.append(arguments);
  return operands;
}

Id Code::change_sign(Id value, ir::ValueType type, bool to_signed) {
  const Id result_type = declarations_.value_type(type, to_signed);
  declarations_.require_arithmetic(type.scalar());
  // OpSpecConstantOp has no bitcast, but an addition may mix signs.
  if (declarations_.is_constant(value))
    return reuse(spv::OpIAdd, result_type, {value, declarations_.constant({type}, to_signed)});
  return reuse(spv::OpBitcast, result_type, {value});
}

void Code::start_block(Id label) {
  append(words, spv::OpLabel, {label});
  block_ = label;
  marked_ = {};
}

void Code::open_region() {
  open_regions_.push_back(uint32_t(region_is_open_.size()));
  region_is_open_.push_back(true);
}

void Code::close_region() {
  region_is_open_[open_regions_.back()] = false;
  open_regions_.pop_back();
}

}  // namespace mezzo::spirv
