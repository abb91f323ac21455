// Operations that belong to particular stages: fragment, geometry, mesh and ray tracing; and debugging.

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/NonSemanticDebugPrintf.h>

#include "backend/spirv/emit/emitter.h"

namespace mezzo::spirv {

using ir::Op;
using ir::Ref;

namespace {

/// In the order of ir::RayQueryField.
constexpr spv::Op ray_query_opcodes[] = {
    spv::OpRayQueryGetRayTMinKHR,
    spv::OpRayQueryGetRayFlagsKHR,
    spv::OpRayQueryGetWorldRayOriginKHR,
    spv::OpRayQueryGetWorldRayDirectionKHR,
    spv::OpRayQueryGetIntersectionCandidateAABBOpaqueKHR,
    spv::OpRayQueryGetIntersectionTypeKHR,
    spv::OpRayQueryGetIntersectionTKHR,
    spv::OpRayQueryGetIntersectionInstanceCustomIndexKHR,
    spv::OpRayQueryGetIntersectionInstanceIdKHR,
    spv::OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR,
    spv::OpRayQueryGetIntersectionGeometryIndexKHR,
    spv::OpRayQueryGetIntersectionPrimitiveIndexKHR,
    spv::OpRayQueryGetIntersectionBarycentricsKHR,
    spv::OpRayQueryGetIntersectionFrontFaceKHR,
    spv::OpRayQueryGetIntersectionObjectRayOriginKHR,
    spv::OpRayQueryGetIntersectionObjectRayDirectionKHR,
    spv::OpRayQueryGetIntersectionObjectToWorldKHR,
    spv::OpRayQueryGetIntersectionWorldToObjectKHR};

/// For the operations that pass their operands straight on.
spv::Op direct_opcode(Op op) {
  switch (op) {
    case Op::is_helper: return spv::OpIsHelperInvocationEXT;
    case Op::begin_interlock: return spv::OpBeginInvocationInterlockEXT;
    case Op::end_interlock: return spv::OpEndInvocationInterlockEXT;
    case Op::set_mesh_outputs: return spv::OpSetMeshOutputsEXT;
    case Op::emit_mesh_tasks: return spv::OpEmitMeshTasksEXT;
    case Op::trace_ray: return spv::OpTraceRayKHR;
    case Op::execute_callable: return spv::OpExecuteCallableKHR;
    case Op::report_intersection: return spv::OpReportIntersectionKHR;
    case Op::ignore_intersection: return spv::OpIgnoreIntersectionKHR;
    case Op::terminate_ray: return spv::OpTerminateRayKHR;
    case Op::ray_query_initialize: return spv::OpRayQueryInitializeKHR;
    case Op::ray_query_proceed: return spv::OpRayQueryProceedKHR;
    case Op::ray_query_terminate: return spv::OpRayQueryTerminateKHR;
    case Op::ray_query_generate: return spv::OpRayQueryGenerateIntersectionKHR;
    case Op::ray_query_confirm: return spv::OpRayQueryConfirmIntersectionKHR;
    default: return spv::OpNop;
  }
}

/// Ray flags that skip triangles or boxes need a capability of their own.
constexpr uint32_t culling_flags =
    uint32_t(spv::RayFlagsSkipTrianglesKHRMask) | spv::RayFlagsSkipAABBsKHRMask;

}  // namespace

// Integers go as unsigned, acceleration structures by value, and other derefs as pointers.
WordBuffer Emitter::arguments(ir::Refs operands) {
  WordBuffer words;
  for (const Ref operand : operands) {
    if (values_.type_of(operand).scalar() != ir::Scalar::ptr)
      words.push_back(values_.get(operand, false));
    else if (shader_.types[pointee(function_, operand)].kind == ir::TypeKind::acceleration_structure)
      words.push_back(descriptor(operand));
    else
      words.push_back(pointer(operand));
  }
  return words;
}

void Emitter::ray_query_get(ir::Id id) {
  const ir::Inst& inst = function_[id];
  const ir::Refs operands = function_.operands(inst);
  WordBuffer words{pointer(operands[0])};
  if (operands.size() > 1)
    words.push_back(declarations_.int_constant(uint32_t(shader_.constants.bits(operands[1]))));
  const spv::Op opcode = ray_query_opcodes[inst.imm];
  if (ir::RayQueryField(inst.imm) < ir::RayQueryField::object_to_world)
    return define(id, opcode, words, choose_sign(id, {}));
  values_.define_column(
      id, code_.reuse(opcode, declarations_.matrix_type(inst.type, 4), words, memory_epoch_), 4, inst.aux);
}

void Emitter::debug_printf(const ir::Inst& inst) {
  ModuleWriter& module = declarations_.module;
  WordBuffer words{module.import("NonSemantic.DebugPrintf"), NonSemanticDebugPrintfDebugPrintf,
                   module.string(shader_.names[inst.imm])};
  const ir::Refs operands = function_.operands(inst);
  for (size_t index = 0; index < operands.size(); ++index)
    words.push_back(values_.get(operands[index], inst.aux >> index & 1));
  code_.emit(spv::OpExtInst, declarations_.value_type({}), words);
}

void Emitter::stage_operation(ir::Id id) {
  const ir::Inst& inst = function_[id];
  const ir::Refs operands = function_.operands(inst);
  switch (inst.op) {
    case Op::interpolate_at_centroid:
    case Op::interpolate_at_sample:
    case Op::interpolate_at_offset: {
      declarations_.require(spv::CapabilityInterpolationFunction);
      const uint32_t instruction =
          GLSLstd450InterpolateAtCentroid + unsigned(inst.op) - unsigned(Op::interpolate_at_centroid);
      return define(id, spv::OpExtInst, code_.glsl_call(instruction, arguments(operands)));
    }
    case Op::discard:
      return conditionally(operands[0],
                           declarations_.has_version(6) ? spv::OpTerminateInvocation : spv::OpKill, true);
    case Op::demote: return conditionally(operands[0], spv::OpDemoteToHelperInvocation, false);
    case Op::emit_vertex:
    case Op::end_primitive: {
      const bool emits = inst.op == Op::emit_vertex;
      if (!shader_.modes.multiple_streams && inst.imm == 0)
        return code_.effect(emits ? spv::OpEmitVertex : spv::OpEndPrimitive, {});
      return code_.effect(emits ? spv::OpEmitStreamVertex : spv::OpEndStreamPrimitive,
                          {declarations_.int_constant(inst.imm)});
    }
    case Op::emit_mesh_tasks:
    case Op::ignore_intersection:
    case Op::terminate_ray: return terminate(direct_opcode(inst.op), arguments(operands));
    case Op::acceleration_structure_at:
      return values_.define(id, code_.emit(spv::OpConvertUToAccelerationStructureKHR,
                                           declarations_.type(inst.aux), arguments(operands)));
    case Op::trace_ray:
    case Op::ray_query_initialize:
      if (const Ref flags = operands[inst.op == Op::trace_ray ? 1 : 2];
          flags.is_constant() && (shader_.constants.bits(flags) & culling_flags))
        declarations_.require(spv::CapabilityRayTraversalPrimitiveCullingKHR);
      break;
    case Op::ray_query_get: return ray_query_get(id);
    case Op::debug_printf: return debug_printf(inst);
    case Op::read_clock: return define(id, spv::OpReadClockKHR, WordList{scope(ir::Scope(inst.imm))});
    default: break;
  }
  const spv::Op opcode = direct_opcode(inst.op);
  if (opcode == spv::OpNop) unsupported("the operation " + std::string(name_of(inst.op)));
  inst.type.is_none() ? code_.effect(opcode, {}, arguments(operands))
                      : define(id, opcode, arguments(operands));
}

}  // namespace mezzo::spirv
