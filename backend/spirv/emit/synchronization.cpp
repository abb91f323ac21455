// What invocations do together: atomics, barriers and subgroup operations.

#include "backend/spirv/emit/emitter.h"

namespace mezzo::spirv {

using ir::AtomicOp;
using ir::MemoryOrder;
using ir::Op;
using ir::Ref;
using ir::Scope;

namespace {

/// In the order of ir::AtomicOp.
constexpr spv::Op atomic_opcodes[] = {spv::OpAtomicIAdd,     spv::OpAtomicSMin,
                                      spv::OpAtomicUMin,     spv::OpAtomicSMax,
                                      spv::OpAtomicUMax,     spv::OpAtomicAnd,
                                      spv::OpAtomicOr,       spv::OpAtomicXor,
                                      spv::OpAtomicExchange, spv::OpAtomicCompareExchange,
                                      spv::OpAtomicFAddEXT,  spv::OpAtomicFMinEXT,
                                      spv::OpAtomicFMaxEXT,  spv::OpAtomicLoad,
                                      spv::OpAtomicStore};

/// In the order of ir::Reduction.
constexpr spv::Op reduction_opcodes[] = {
    spv::OpGroupNonUniformIAdd,       spv::OpGroupNonUniformIMul,       spv::OpGroupNonUniformSMin,
    spv::OpGroupNonUniformUMin,       spv::OpGroupNonUniformSMax,       spv::OpGroupNonUniformUMax,
    spv::OpGroupNonUniformBitwiseAnd, spv::OpGroupNonUniformBitwiseOr,  spv::OpGroupNonUniformBitwiseXor,
    spv::OpGroupNonUniformFAdd,       spv::OpGroupNonUniformFMul,       spv::OpGroupNonUniformFMin,
    spv::OpGroupNonUniformFMax,       spv::OpGroupNonUniformLogicalAnd, spv::OpGroupNonUniformLogicalOr,
    spv::OpGroupNonUniformLogicalXor};

spv::Capability atomic_capability(AtomicOp kind, ir::ValueType type) {
  const auto by_width = [&](spv::Capability for_16, spv::Capability for_32, spv::Capability for_64) {
    return type.width() == 16 ? for_16 : type.width() == 32 ? for_32 : for_64;
  };
  if (kind == AtomicOp::fadd)
    return by_width(spv::CapabilityAtomicFloat16AddEXT, spv::CapabilityAtomicFloat32AddEXT,
                    spv::CapabilityAtomicFloat64AddEXT);
  if (kind == AtomicOp::fmin || kind == AtomicOp::fmax)
    return by_width(spv::CapabilityAtomicFloat16MinMaxEXT, spv::CapabilityAtomicFloat32MinMaxEXT,
                    spv::CapabilityAtomicFloat64MinMaxEXT);
  return type.scalar() == ir::Scalar::i64 ? spv::CapabilityInt64Atomics : spv::CapabilityShader;
}

spv::Op subgroup_opcode(const ir::Inst& inst) {
  switch (inst.op) {
    case Op::subgroup_elect: return spv::OpGroupNonUniformElect;
    case Op::subgroup_all: return spv::OpGroupNonUniformAll;
    case Op::subgroup_any: return spv::OpGroupNonUniformAny;
    case Op::subgroup_all_equal: return spv::OpGroupNonUniformAllEqual;
    case Op::subgroup_ballot: return spv::OpGroupNonUniformBallot;
    case Op::subgroup_inverse_ballot: return spv::OpGroupNonUniformInverseBallot;
    case Op::ballot_bit_extract: return spv::OpGroupNonUniformBallotBitExtract;
    case Op::ballot_bit_count:
    case Op::ballot_inclusive_count:
    case Op::ballot_exclusive_count: return spv::OpGroupNonUniformBallotBitCount;
    case Op::ballot_find_lsb: return spv::OpGroupNonUniformBallotFindLSB;
    case Op::ballot_find_msb: return spv::OpGroupNonUniformBallotFindMSB;
    case Op::subgroup_broadcast: return spv::OpGroupNonUniformBroadcast;
    case Op::subgroup_broadcast_first: return spv::OpGroupNonUniformBroadcastFirst;
    case Op::subgroup_shuffle: return spv::OpGroupNonUniformShuffle;
    case Op::subgroup_shuffle_xor: return spv::OpGroupNonUniformShuffleXor;
    case Op::subgroup_shuffle_up: return spv::OpGroupNonUniformShuffleUp;
    case Op::subgroup_shuffle_down: return spv::OpGroupNonUniformShuffleDown;
    case Op::quad_broadcast: return spv::OpGroupNonUniformQuadBroadcast;
    case Op::quad_swap: return spv::OpGroupNonUniformQuadSwap;
    default: return reduction_opcodes[inst.imm];
  }
}

/// The forms that SPV_KHR_shader_ballot and SPV_KHR_subgroup_vote give.
spv::Op extension_opcode(Op op) {
  switch (op) {
    case Op::subgroup_all: return spv::OpSubgroupAllKHR;
    case Op::subgroup_any: return spv::OpSubgroupAnyKHR;
    case Op::subgroup_all_equal: return spv::OpSubgroupAllEqualKHR;
    case Op::subgroup_ballot: return spv::OpSubgroupBallotKHR;
    case Op::subgroup_broadcast: return spv::OpSubgroupReadInvocationKHR;
    case Op::subgroup_broadcast_first: return spv::OpSubgroupFirstInvocationKHR;
    default: return spv::OpNop;
  }
}

}  // namespace

Id Emitter::scope(Scope which) {
  constexpr spv::Scope scopes[] = {spv::ScopeDevice,    spv::ScopeInvocation,    spv::ScopeSubgroup,
                                   spv::ScopeWorkgroup, spv::ScopeShaderCallKHR, spv::ScopeQueueFamily,
                                   spv::ScopeDevice};
  const spv::Scope chosen = scopes[size_t(which)];
  if (chosen == spv::ScopeDevice && shader_.modes.vulkan_memory_model)
    declarations_.require(spv::CapabilityVulkanMemoryModelDeviceScope);
  return declarations_.uint_constant(chosen);
}

/// 0 for memory that is not coherent.
Id Emitter::coherence_scope(const ir::Access& access) {
  if (access.coherence == ir::Coherence::plain || access.volatile_) return scope(Scope::queue_family);
  static_assert(unsigned(ir::Coherence::subgroup) == unsigned(Scope::subgroup) &&
                unsigned(ir::Coherence::device) == unsigned(Scope::device));
  return access.coherence == ir::Coherence::none ? 0 : scope(Scope(access.coherence));
}

Id Emitter::semantics(uint8_t storage, uint8_t order) {
  constexpr uint32_t orderings[] = {0, spv::MemorySemanticsAcquireMask, spv::MemorySemanticsReleaseMask,
                                    spv::MemorySemanticsAcquireReleaseMask};
  uint32_t mask = orderings[order & (MemoryOrder::acquire | MemoryOrder::release)];
  if (storage & MemoryOrder::buffer) mask |= spv::MemorySemanticsUniformMemoryMask;
  if (storage & MemoryOrder::shared) mask |= spv::MemorySemanticsWorkgroupMemoryMask;
  if (storage & MemoryOrder::image) mask |= spv::MemorySemanticsImageMemoryMask;
  if (storage & MemoryOrder::output) mask |= spv::MemorySemanticsOutputMemoryMask;
  if (storage & MemoryOrder::atomic_counter && declarations_.options.env == TargetEnv::opengl)
    mask |= spv::MemorySemanticsAtomicCounterMemoryMask;
  if (order & MemoryOrder::make_available) mask |= spv::MemorySemanticsMakeAvailableMask;
  if (order & MemoryOrder::make_visible) mask |= spv::MemorySemanticsMakeVisibleMask;
  if (order & MemoryOrder::volatile_) mask |= spv::MemorySemanticsVolatileMask;
  return declarations_.uint_constant(mask);
}

void Emitter::atomic(ir::Id id, Id target, const ir::Type& held, Ref data, Ref compared) {
  const ir::Inst& inst = function_[id];
  const AtomicOp kind = AtomicOp(inst.imm);
  const MemoryOrder order = MemoryOrder::unpack(inst.aux);
  declarations_.require(atomic_capability(kind, held.value));
  if (kind == AtomicOp::fadd)
    declarations_.module.requirements.require_extension("SPV_EXT_shader_atomic_float_add");

  spv::Op opcode = atomic_opcodes[inst.imm];
  // Only these two change an OpenGL atomic counter without an extension.
  if (mode_of(shader_, function_, function_.operands(inst)[0]) == ir::Mode::atomic_counter &&
      kind != AtomicOp::load) {
    const int64_t step =
        kind == AtomicOp::iadd && data.is_constant() ? shader_.constants[data].as_signed() : 0;
    if (step == 1 || step == -1) {
      opcode = step == 1 ? spv::OpAtomicIIncrement : spv::OpAtomicIDecrement;
      data = {};
    } else {
      declarations_.require(spv::CapabilityAtomicStorageOps);
    }
  }

  WordBuffer operands{target, scope(order.scope), semantics(order.storage, order.semantics)};
  if (compared)
    operands.push_back(semantics(order.semantics_if_unequal ? order.storage : 0, order.semantics_if_unequal));
  for (const Ref operand : {data, compared})
    if (operand) operands.push_back(values_.get(operand, held.is_signed));
  kind == AtomicOp::store ? code_.effect(opcode, {}, operands) : define(id, opcode, operands, held.is_signed);
}

void Emitter::variable_atomic(ir::Id id) {
  const ir::Refs operands = function_.operands(id);
  atomic(id, pointer(operands[0]), shader_.types[pointee(function_, operands[0])],
         optional_operand(operands, 1), optional_operand(operands, 2));
}

void Emitter::barrier(const ir::Inst& inst) {
  const MemoryOrder order = MemoryOrder::unpack(inst.aux);
  const Id memory[] = {scope(order.scope), semantics(order.storage, order.semantics)};
  if (Scope(inst.imm) == Scope::none) return code_.effect(spv::OpMemoryBarrier, {}, memory);
  code_.effect(spv::OpControlBarrier, {scope(Scope(inst.imm))}, memory);
}

void Emitter::subgroup(ir::Id id) {
  const ir::Inst& inst = function_[id];
  const ir::Refs operands = function_.operands(inst);
  const bool has_core = declarations_.has_version(3);
  spv::Op opcode = has_core ? subgroup_opcode(inst) : extension_opcode(inst.op);
  if (opcode == spv::OpNop) unsupported("this subgroup operation before SPIR-V 1.3");
  // Before SPIR-V 1.5 only a shuffle takes a lane that is not a constant.
  if (opcode == spv::OpGroupNonUniformBroadcast && !operands[1].is_constant() &&
      !declarations_.has_version(5))
    opcode = spv::OpGroupNonUniformShuffle;

  WordBuffer words;
  if (has_core) words.push_back(scope(Scope::subgroup));
  const bool is_clustered = inst.op == Op::subgroup_reduce && inst.aux;
  for (const Op first : {Op::ballot_bit_count, Op::subgroup_reduce})  // Each comes before its two scans.
    if (const unsigned operation = unsigned(inst.op) - unsigned(first);
        operation <= spv::GroupOperationExclusiveScan)
      words.push_back(is_clustered ? unsigned(spv::GroupOperationClusteredReduce) : operation);

  // Ballots and lane numbers are unsigned.
  const ir::Signature& signature = info(inst.op).signature;
  const bool is_signed = signature.result.is_tied() && choose_sign(id, operands.first(1));
  for (size_t index = 0; index < operands.size(); ++index)
    words.push_back(values_.get(operands[index], is_signed && index == 0));
  if (is_clustered) words.push_back(declarations_.uint_constant(inst.aux));
  if (inst.op == Op::quad_swap) words.push_back(declarations_.uint_constant(inst.imm));
  define(id, opcode, words, is_signed);
}

}  // namespace mezzo::spirv
