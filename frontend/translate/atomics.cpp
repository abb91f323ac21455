// Atomics and barriers, with the scopes and semantics that GL_KHR_memory_scope_semantics gives each form.
#include "frontend/translate/translator.h"

namespace mezzo::frontend {

using namespace glslang;
using ir::AtomicOp;
using ir::MemoryOrder;
using ir::Op;
using ir::Ref;
using ir::Scope;

namespace {

constexpr uint8_t acquire_release = MemoryOrder::acquire | MemoryOrder::release;
constexpr uint8_t all_storage =
    MemoryOrder::buffer | MemoryOrder::shared | MemoryOrder::image | MemoryOrder::atomic_counter;

/// From a gl_Scope constant.
Scope scope_named(uint32_t value, SourceLoc loc) {
  constexpr Scope scopes[] = {Scope::device,     Scope::workgroup,    Scope::subgroup,
                              Scope::invocation, Scope::queue_family, Scope::shader_call};
  if (value < 1 || value > std::size(scopes))
    throw CompileError(loc, "the scope is none of the gl_Scope constants");
  return scopes[value - 1];
}

/// From gl_StorageSemantics bits.
uint8_t storage_named(uint32_t bits) {
  return (bits & 0x40 ? MemoryOrder::buffer : 0) | (bits & 0x100 ? MemoryOrder::shared : 0) |
         (bits & 0x800 ? MemoryOrder::image : 0) | (bits & 0x1000 ? MemoryOrder::output : 0);
}

/// From gl_Semantics bits.
uint8_t semantics_named(uint32_t bits) {
  return (bits & 0xa ? MemoryOrder::acquire : 0) | (bits & 0xc ? MemoryOrder::release : 0) |
         (bits & 0x2000 ? MemoryOrder::make_available : 0) | (bits & 0x4000 ? MemoryOrder::make_visible : 0) |
         (bits & 0x8000 ? MemoryOrder::volatile_ : 0);
}

AtomicOp atomic_op(TOperator op, TBasicType type) {
  const auto by_type = [&](AtomicOp real, AtomicOp signed_, AtomicOp unsigned_) {
    return isTypeFloat(type) ? real : is_signed(type) ? signed_ : unsigned_;
  };
  // clang-format off
  switch (op) {
    case EOpAtomicMin: case EOpImageAtomicMin: case EOpAtomicCounterMin:
      return by_type(AtomicOp::fmin, AtomicOp::imin, AtomicOp::umin);
    case EOpAtomicMax: case EOpImageAtomicMax: case EOpAtomicCounterMax:
      return by_type(AtomicOp::fmax, AtomicOp::imax, AtomicOp::umax);
    case EOpAtomicAnd: case EOpImageAtomicAnd: case EOpAtomicCounterAnd: return AtomicOp::iand;
    case EOpAtomicOr: case EOpImageAtomicOr: case EOpAtomicCounterOr: return AtomicOp::ior;
    case EOpAtomicXor: case EOpImageAtomicXor: case EOpAtomicCounterXor: return AtomicOp::ixor;
    case EOpAtomicExchange: case EOpImageAtomicExchange: case EOpAtomicCounterExchange: return AtomicOp::exchange;
    case EOpAtomicCompSwap: case EOpImageAtomicCompSwap: case EOpAtomicCounterCompSwap: return AtomicOp::compare_exchange;
    case EOpAtomicLoad: case EOpImageAtomicLoad: case EOpAtomicCounter: return AtomicOp::load;
    case EOpAtomicStore: case EOpImageAtomicStore: return AtomicOp::store;
    default: return by_type(AtomicOp::fadd, AtomicOp::iadd, AtomicOp::iadd);
  }
  // clang-format on
}

uint8_t storage_of_barrier(TOperator op) {
  switch (op) {
    case EOpMemoryBarrierBuffer:
    case EOpSubgroupMemoryBarrierBuffer: return MemoryOrder::buffer;
    case EOpMemoryBarrierImage:
    case EOpSubgroupMemoryBarrierImage: return MemoryOrder::image;
    case EOpMemoryBarrierShared:
    case EOpSubgroupMemoryBarrierShared: return MemoryOrder::shared;
    case EOpMemoryBarrierAtomicCounter: return MemoryOrder::atomic_counter | MemoryOrder::buffer;
    default: return all_storage;
  }
}

}  // namespace

Scope Translator::device_scope() const {
  return context_.tree.usingVulkanMemoryModel() ? Scope::queue_family : Scope::device;
}

/// From the scope, storage and semantics arguments that start at `first`.
MemoryOrder Translator::memory_order(const Operands& operands, size_t first) {
  const auto argument = [&](size_t i) {
    return first + i < operands.size() ? literal(operands[first + i], "a scope or semantics") : 0;
  };
  return {scope_named(argument(0), b_.loc), storage_named(argument(1) | argument(3)),
          semantics_named(argument(2)), semantics_named(argument(4))};
}

/// `image` holds the operands that name a texel, or is null for an atomic on a variable.
Ref Translator::atomic(const Operator& node, size_t next, TextureOperands* image) {
  const Operands operands(node);
  const TOperator op = node.getOp();
  const Ref target = image ? Ref() : lane_deref(place(operands[0]));
  const TBasicType type = image ? operands[0].getType().getSampler().type : operands[0].getBasicType();
  const AtomicOp kind = atomic_op(op, type);
  const Ref compared = kind == AtomicOp::compare_exchange ? full(operands[next++]) : Ref();
  Ref data;
  if (op == EOpAtomicCounterIncrement || op == EOpAtomicCounterDecrement)
    data = b_.i32(op == EOpAtomicCounterIncrement ? 1 : -1);
  else if (kind != AtomicOp::load)
    data = full(operands[next++]);
  locate_at(node);
  if (op == EOpAtomicSubtract || op == EOpAtomicCounterSubtract) data = b_.op(Op::ineg, {data});

  const MemoryOrder order =
      next < operands.size() ? memory_order(operands, next) : MemoryOrder{device_scope()};
  const ir::ValueType result = kind == AtomicOp::store ? ir::Scalar::none : scalar_of(type);
  if (image) {
    (*image)[ir::TextureSlot::data] = data;
    (*image)[ir::TextureSlot::compare] = compared;
    return b_.op(Op::image_atomic, result, *image, uint32_t(kind), order.packed());
  }
  const Ref before = b_.op(Op::atomic, result, {target, data, compared}, uint32_t(kind), order.packed());
  return op == EOpAtomicCounterDecrement ? b_.op(Op::iadd, {before, data}) : before;
}

void Translator::workgroup_barrier() {
  const bool orders_outputs = context_.shader.stage == Stage::tess_control;
  MemoryOrder order{Scope::workgroup, orders_outputs ? MemoryOrder::output : MemoryOrder::shared,
                    acquire_release};
  // Outside the Vulkan memory model, the barrier itself orders a tessellation control shader's outputs.
  if (orders_outputs && !context_.tree.usingVulkanMemoryModel()) order = {Scope::invocation};
  b_.op(Op::barrier, ir::Refs(), uint32_t(Scope::workgroup), order.packed());
}

void Translator::barrier(const Operator& node) {
  const Operands operands(node);
  const TOperator op = node.getOp();
  locate_at(node);
  if (op == EOpBarrier && operands.size() == 0) return workgroup_barrier();
  const Scope waits = op == EOpBarrier           ? scope_named(literal(operands[0], "a scope"), b_.loc)
                      : op == EOpSubgroupBarrier ? Scope::subgroup
                                                 : Scope::none;
  const Scope scope = op >= EOpSubgroupBarrier      ? Scope::subgroup
                      : op == EOpGroupMemoryBarrier ? Scope::workgroup
                                                    : device_scope();
  const MemoryOrder order = operands.size() > 0 ? memory_order(operands, op == EOpBarrier)
                                                : MemoryOrder{scope, storage_of_barrier(op), acquire_release};
  b_.op(Op::barrier, ir::Refs(), uint32_t(waits), order.packed());
}

}  // namespace mezzo::frontend
