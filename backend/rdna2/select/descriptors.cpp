// Scalar loads: of descriptors, and of uniform data that never changes.
#include <algorithm>

#include "backend/rdna2/select/selector.h"

namespace mezzo::rdna2 {

using machine::Value;

/// A dword or a descriptor out of its chunk.
Value Selector::scalar_word(Id load) {
  const uint32_t index = loads_.chunk_of[load];
  assert(index != ir::unset && loads_.chunks[index].kind == Chunk::reloadable);
  const ir::Inst& inst = function_[load];
  return scalar_chunk(index).dwords((inst.aux - loads_.chunks[index].offset) / 4,
                                    details<MemoryOp>(inst).bytes / 4);
}

Value Selector::scalar_chunk(uint32_t index) {
  if (const Value resident = chunks_.find(index); resident.present()) return resident;
  const Value loaded = scalar_load(loads_.chunks[index]);
  chunks_.insert(index, loaded);
  return loaded;
}

Value Selector::scalar_load(const Chunk& chunk) {
  const Id lowest = loads_.members[chunk.first_member];
  Value offset = value(ir::optional_operand(function_.operands(lowest), MemorySlot::offset));
  uint32_t constant = chunk.offset;
  add_wrapping_constant(lowest, offset, constant);
  stores_must_wait_ |= chunk.kind == Chunk::before_writes;
  return scalar_load(lowest, offset, constant, chunk.dwords);
}

Value Selector::scalar_load(Id model, Value offset, uint32_t constant, unsigned dwords) {
  using enum Opcode;
  constexpr Opcode opcodes[2][5] = {
      {s_load_dword, s_load_dwordx2, s_load_dwordx4, s_load_dwordx8, s_load_dwordx16},
      {s_buffer_load_dword, s_buffer_load_dwordx2, s_buffer_load_dwordx4, s_buffer_load_dwordx8,
       s_buffer_load_dwordx16}};
  const bool is_buffer = details<MemoryOp>(function_[model]).space == Space::buffer;
  return b.emit(opcodes[is_buffer][std::countr_zero(dwords)],
                {value(function_.operands(model)[MemorySlot::base]), offset}, with_immediate(constant),
                function_[model].op == ir::Op::target_fetch ? machine::flag::read_only : machine::flag::none);
}

/// Descriptors live in SGPRs. Where their indices differ between lanes, a loop serves the lanes that agree
/// with the first active one, until none is left. Returns false, and does nothing, if all are uniform.
bool Selector::begin_waterfall(Refs descriptors) {
  const auto is_divergent = [&](Ref descriptor) {
    return divergence_.of(descriptor) && target_op(function_[descriptor.id()]) == TargetOp::load &&
           details<MemoryOp>(function_[descriptor.id()]).is_descriptor;
  };
  if (std::ranges::none_of(descriptors, is_divergent)) return false;
  const auto offset_of = [&](Ref descriptor) {
    return function_.operands(descriptor.id())[MemorySlot::offset];
  };

  b.begin_loop({}, {});
  Value agrees, firsts[2];
  for (size_t i = 0; i < descriptors.size(); ++i) {
    if (!is_divergent(descriptors[i])) continue;
    if (firsts[0].present() && offset_of(descriptors[i]) == offset_of(descriptors[0])) {
      firsts[i] = firsts[0];
      continue;
    }
    const Value offset = value(offset_of(descriptors[i]));
    firsts[i] = b.emit(Opcode::v_readfirstlane_b32, {offset});
    const Value equal = b.emit(vector_compare(Condition::equal, OperandType::u32), {firsts[i], offset});
    agrees = agrees.present() ? mask_logic(ir::Op::band, agrees, equal) : equal;
  }
  b.begin_if(agrees, true);
  open_region(position_, position_);
  for (size_t i = 0; i < descriptors.size(); ++i) {
    if (!firsts[i].present()) continue;
    const ir::Inst& load = function_[descriptors[i].id()];
    define(descriptors[i],
           scalar_load(descriptors[i].id(), firsts[i], load.aux, details<MemoryOp>(load).bytes / 4));
  }
  return true;
}

Value Selector::end_waterfall(Value result) {
  close_region();
  const size_t count = result.present();
  b.break_loop(std::span(&result, count));
  b.begin_else();
  b.yield({});
  b.end_if({});
  b.repeat({});
  const machine::RegClass type{Kind::vgpr, result.halves};
  const std::span<const Value> phis = b.end_loop(std::span(&type, count));
  return phis.empty() ? Value() : phis[0];
}

}  // namespace mezzo::rdna2
