// Derefs, loads, stores and atomics. Helper lanes change nothing but their own variables.
#include <cstring>

#include "ir/deref.h"
#include "ir/evaluate.h"
#include "ir/exec/wave.h"
#include "ir/immediates.h"

namespace mezzo::exec {

using namespace ir;

void Wave::deref() {
  for (unsigned lane : lanes_to_compute()) {
    Pointer result;
    if (inst_->op == Op::deref_var) {
      result = layout_.root(inst_->imm);
    } else if (inst_->op == Op::deref_cast) {
      result.offset = operand(0, lane).bits[0];
    } else {
      const uint64_t index = inst_->op == Op::deref_field ? inst_->imm : operand(1, lane).bits[0];
      result = layout_.step(pointer(operands_[0], lane), pointee(*function_, operands_[0]), index);
    }
    std::memcpy(registers(base_ + id_, lane), &result, sizeof result);
  }
}

bool Wave::is_private(const Pointer& pointer) const {
  const Mode mode = layout_.mode(pointer);
  return mode == Mode::local || mode == Mode::private_ || mode == Mode::input || mode == Mode::output;
}

Cells& Wave::cells(const Pointer& pointer, unsigned lane, size_t& index) {
  index = launch_.first_cell[pointer.variable] + pointer.offset;
  if (layout_.mode(pointer) == Mode::shared) return launch_.shared;
  if (layout_.mode(pointer) == Mode::table) return launch_.tables;
  if (!is_private(pointer)) refuse();
  index += size_t(lane) * launch_.first_local.back();
  return private_;
}

Value Wave::load(const Pointer& pointer, ValueType type, unsigned lane) {
  if (layout_.is_in_bytes(pointer)) return layout_.load(launch_.result.resources, pointer, type);
  if (pointer.out_of_range) return {type, true};
  size_t index = 0;
  const Cells& memory = cells(pointer, lane, index);
  Value value{type};
  for (unsigned component = 0; component < type.lanes(); ++component)
    value.bits[component] = memory.bits[index + component];
  return value;
}

unsigned Wave::unwritten_components(const Pointer& pointer, ValueType type, unsigned lane) {
  if (layout_.is_in_bytes(pointer) || pointer.out_of_range) return 0;
  size_t index = 0;
  const Cells& memory = cells(pointer, lane, index);
  unsigned unwritten = 0;
  for (unsigned component = 0; component < type.lanes(); ++component)
    unwritten |= !memory.written[index + component] << component;
  return unwritten;
}

void Wave::store(const Pointer& pointer, const Value& value, unsigned mask, unsigned lane) {
  bool stored = !pointer.out_of_range;
  if (layout_.is_in_bytes(pointer)) {
    stored = layout_.store(launch_.result.resources, pointer, value, mask);
  } else if (stored) {
    size_t index = 0;
    Cells& memory = cells(pointer, lane, index);
    for (unsigned component = 0; component < value.type.lanes(); ++component) {
      if (!(mask >> component & 1)) continue;
      memory.bits[index + component] = value.bits[component];
      memory.written[index + component] = !value.undefined;
    }
  }
  if (!stored && launch_.options.watcher)
    launch_.options.watcher->stored_out_of_range(*inst_, invocation(lane));
}

void Wave::memory_access() {
  const Ref address = operands_[0];
  const bool own = is_private(pointer(address, *Lanes{active_}));
  if (inst_->op == Op::store) {
    for (unsigned lane : own ? Lanes{active_} : lanes_with_effects())
      store(pointer(address, lane), operand(1, lane), inst_->imm, lane);
  } else if (inst_->op == Op::load) {
    for (unsigned lane : lanes_to_compute(own)) {
      const Pointer from = pointer(address, lane);
      set(lane, load(from, inst_->type, lane),
          launch_.options.watcher ? unwritten_components(from, inst_->type, lane) : 0);
    }
  } else {
    for (unsigned lane : lanes_to_compute()) {
      const uint32_t length = layout_.unsized_length(launch_.result.resources, pointer(address, lane),
                                                     pointee(*function_, address));
      set(lane, {inst_->type, false, {length}});
    }
  }
}

/// What the current atomic leaves in memory that held `old`.
Value Wave::atomic_result(const Value& old, Ref data, Ref compared, unsigned lane) const {
  const auto combined = [&](Op op) { return evaluate(op, old.type, std::array{old, get(data, lane)}); };
  switch (AtomicOp(inst_->imm)) {
    case AtomicOp::iadd: return combined(Op::iadd);
    case AtomicOp::imin: return combined(Op::imin);
    case AtomicOp::umin: return combined(Op::umin);
    case AtomicOp::imax: return combined(Op::imax);
    case AtomicOp::umax: return combined(Op::umax);
    case AtomicOp::iand: return combined(Op::iand);
    case AtomicOp::ior: return combined(Op::ior);
    case AtomicOp::ixor: return combined(Op::ixor);
    case AtomicOp::fadd: return combined(Op::fadd);
    case AtomicOp::fmin: return combined(Op::fmin);
    case AtomicOp::fmax: return combined(Op::fmax);
    case AtomicOp::compare_exchange: return old.bits == get(compared, lane).bits ? get(data, lane) : old;
    case AtomicOp::load: return old;
    case AtomicOp::exchange:
    case AtomicOp::store: break;
  }
  return get(data, lane);
}

void Wave::atomic() {
  const ValueType type = shader_.types[pointee(*function_, operands_[0])].value;
  for (unsigned lane : Lanes{active_ & helpers_}) set(lane, {type, true});
  for (unsigned lane : lanes_with_effects()) {
    const Pointer address = pointer(operands_[0], lane);
    const Value old = load(address, type, lane);
    store(address, atomic_result(old, slot(1), slot(2), lane), 1, lane);
    set(lane, old);
  }
}

}  // namespace mezzo::exec
