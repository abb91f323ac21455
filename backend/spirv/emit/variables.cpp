// Variables, and the decorations that carry their qualifiers and those of block members.

#include "backend/spirv/emit/declarations.h"

namespace mezzo::spirv {
namespace {

using ir::BuiltIn;
using ir::Mode;

/// In the order of ir::BuiltIn, after `none`.
constexpr spv::BuiltIn built_ins[] = {spv::BuiltInPosition,
                                      spv::BuiltInPointSize,
                                      spv::BuiltInClipDistance,
                                      spv::BuiltInCullDistance,
                                      spv::BuiltInVertexIndex,
                                      spv::BuiltInInstanceIndex,
                                      spv::BuiltInVertexId,
                                      spv::BuiltInInstanceId,
                                      spv::BuiltInBaseVertex,
                                      spv::BuiltInBaseInstance,
                                      spv::BuiltInDrawIndex,
                                      spv::BuiltInPrimitiveId,
                                      spv::BuiltInInvocationId,
                                      spv::BuiltInLayer,
                                      spv::BuiltInViewportIndex,
                                      spv::BuiltInViewIndex,
                                      spv::BuiltInDeviceIndex,
                                      spv::BuiltInTessLevelOuter,
                                      spv::BuiltInTessLevelInner,
                                      spv::BuiltInTessCoord,
                                      spv::BuiltInPatchVertices,
                                      spv::BuiltInFragCoord,
                                      spv::BuiltInPointCoord,
                                      spv::BuiltInFrontFacing,
                                      spv::BuiltInSampleId,
                                      spv::BuiltInSamplePosition,
                                      spv::BuiltInSampleMask,
                                      spv::BuiltInFragDepth,
                                      spv::BuiltInFragStencilRefEXT,
                                      spv::BuiltInHelperInvocation,
                                      spv::BuiltInFullyCoveredEXT,
                                      spv::BuiltInBaryCoordKHR,
                                      spv::BuiltInBaryCoordNoPerspKHR,
                                      spv::BuiltInShadingRateKHR,
                                      spv::BuiltInPrimitiveShadingRateKHR,
                                      spv::BuiltInFragSizeEXT,
                                      spv::BuiltInFragInvocationCountEXT,
                                      spv::BuiltInNumWorkgroups,
                                      spv::BuiltInWorkgroupId,
                                      spv::BuiltInLocalInvocationId,
                                      spv::BuiltInGlobalInvocationId,
                                      spv::BuiltInLocalInvocationIndex,
                                      spv::BuiltInSubgroupSize,
                                      spv::BuiltInSubgroupLocalInvocationId,
                                      spv::BuiltInNumSubgroups,
                                      spv::BuiltInSubgroupId,
                                      spv::BuiltInSubgroupEqMask,
                                      spv::BuiltInSubgroupGeMask,
                                      spv::BuiltInSubgroupGtMask,
                                      spv::BuiltInSubgroupLeMask,
                                      spv::BuiltInSubgroupLtMask,
                                      spv::BuiltInPrimitivePointIndicesEXT,
                                      spv::BuiltInPrimitiveLineIndicesEXT,
                                      spv::BuiltInPrimitiveTriangleIndicesEXT,
                                      spv::BuiltInCullPrimitiveEXT,
                                      spv::BuiltInLaunchIdKHR,
                                      spv::BuiltInLaunchSizeKHR,
                                      spv::BuiltInWorldRayOriginKHR,
                                      spv::BuiltInWorldRayDirectionKHR,
                                      spv::BuiltInObjectRayOriginKHR,
                                      spv::BuiltInObjectRayDirectionKHR,
                                      spv::BuiltInRayTminKHR,
                                      spv::BuiltInRayTmaxKHR,
                                      spv::BuiltInInstanceCustomIndexKHR,
                                      spv::BuiltInObjectToWorldKHR,
                                      spv::BuiltInWorldToObjectKHR,
                                      spv::BuiltInHitKindKHR,
                                      spv::BuiltInIncomingRayFlagsKHR,
                                      spv::BuiltInRayGeometryIndexKHR,
                                      spv::BuiltInCullMaskKHR};
static_assert(std::size(built_ins) == size_t(BuiltIn::cull_mask));

bool is_subgroup_built_in(BuiltIn built_in) {
  return built_in >= BuiltIn::subgroup_size && built_in <= BuiltIn::subgroup_lt_mask;
}

bool is_internal(Mode mode) {
  return mode == Mode::local || mode == Mode::private_ || mode == Mode::table || mode == Mode::shared;
}

}  // namespace

spv::StorageClass Declarations::storage_class(const ir::Variable& variable) const {
  switch (variable.mode) {
    case Mode::local: return spv::StorageClassFunction;
    case Mode::private_:
    case Mode::table: return spv::StorageClassPrivate;
    case Mode::shared: return spv::StorageClassWorkgroup;
    case Mode::input: return spv::StorageClassInput;
    case Mode::output: return spv::StorageClassOutput;
    case Mode::uniform:
      return shader.types[shader.types.without_arrays(variable.type)].is_block
                 ? spv::StorageClassUniform
                 : spv::StorageClassUniformConstant;
    case Mode::storage:
      return has_version(3) || shader.modes.storage_buffer_class ? spv::StorageClassStorageBuffer
                                                                 : spv::StorageClassUniform;
    case Mode::push_constant: return spv::StorageClassPushConstant;
    case Mode::resource: return spv::StorageClassUniformConstant;
    case Mode::atomic_counter: return spv::StorageClassAtomicCounter;
    case Mode::task_payload: return spv::StorageClassTaskPayloadWorkgroupEXT;
    case Mode::ray_payload: return spv::StorageClassRayPayloadKHR;
    case Mode::incoming_ray_payload: return spv::StorageClassIncomingRayPayloadKHR;
    case Mode::hit_attribute: return spv::StorageClassHitAttributeKHR;
    case Mode::callable_data: return spv::StorageClassCallableDataKHR;
    case Mode::incoming_callable_data: return spv::StorageClassIncomingCallableDataKHR;
    case Mode::shader_record: return spv::StorageClassShaderRecordBufferKHR;
    case Mode::device: break;
  }
  return spv::StorageClassPhysicalStorageBuffer;
}

spv::BuiltIn Declarations::built_in(BuiltIn which) const {
  if (options.env != TargetEnv::opengl && shader.stage == Stage::vertex) {
    if (which == BuiltIn::vertex_id) return spv::BuiltInVertexIndex;
    if (which == BuiltIn::instance_id) return spv::BuiltInInstanceIndex;
  }
  return built_ins[size_t(which) - 1];
}

void Declarations::use_built_in(BuiltIn which) {
  const Stage stage = shader.stage;
  if (which == BuiltIn::point_size && stage == Stage::geometry) require(spv::CapabilityGeometryPointSize);
  if (which == BuiltIn::point_size && (stage == Stage::tess_control || stage == Stage::tess_evaluation))
    require(spv::CapabilityTessellationPointSize);
  if ((which == BuiltIn::layer || which == BuiltIn::viewport_index) && stage < Stage::geometry) {
    require(!has_version(5)           ? spv::CapabilityShaderViewportIndexLayerEXT
            : which == BuiltIn::layer ? spv::CapabilityShaderLayer
                                      : spv::CapabilityShaderViewportIndex);
  }
  if (is_subgroup_built_in(which)) {
    const bool is_mask = which >= BuiltIn::subgroup_eq_mask;
    require(!has_version(3) ? spv::CapabilitySubgroupBallotKHR
            : is_mask       ? spv::CapabilityGroupNonUniformBallot
                            : spv::CapabilityGroupNonUniform);
  }
  module.requirements.require(grammar::built_in(built_in(which)));
}

void Declarations::decorate(Id target, uint32_t member, const ir::Qualifiers& qualifiers, ir::TypeId type) {
  const auto add = [&](spv::Decoration decoration, WordList values) {
    member == ir::unset ? module.decorate(target, decoration, values)
                        : module.decorate_member(target, member, decoration, values);
  };
  const auto number = [&](spv::Decoration decoration, uint32_t value) {
    if (value != ir::unset) add(decoration, {value});
  };
  const auto flag = [&](spv::Decoration decoration, bool is_set) {
    if (is_set) add(decoration, {});
  };
  if (qualifiers.built_in != BuiltIn::none) add(spv::DecorationBuiltIn, {built_in(qualifiers.built_in)});
  number(spv::DecorationLocation, qualifiers.location);
  number(spv::DecorationComponent, qualifiers.component);
  number(spv::DecorationIndex, qualifiers.index);
  number(spv::DecorationDescriptorSet, qualifiers.set);
  number(spv::DecorationBinding, qualifiers.binding);
  number(spv::DecorationInputAttachmentIndex, qualifiers.input_attachment);
  number(spv::DecorationOffset, qualifiers.offset);
  number(spv::DecorationXfbBuffer, qualifiers.xfb_buffer);
  number(spv::DecorationXfbStride, qualifiers.xfb_stride);
  if (shader.modes.multiple_streams) number(spv::DecorationStream, qualifiers.stream);

  flag(spv::DecorationFlat, qualifiers.interpolation == ir::Interpolation::flat);
  flag(spv::DecorationNoPerspective, qualifiers.interpolation == ir::Interpolation::no_perspective);
  flag(spv::DecorationPerVertexKHR,
       member == ir::unset && qualifiers.interpolation == ir::Interpolation::per_vertex);
  flag(spv::DecorationCentroid, qualifiers.centroid);
  flag(spv::DecorationSample, qualifiers.sample);
  flag(spv::DecorationPatch, qualifiers.patch);
  flag(spv::DecorationInvariant, qualifiers.invariant);

  // The members of a block repeat the qualifiers from here on, and are the ones to carry them.
  const ir::Type& held = shader.types[shader.types.without_arrays(type)];
  if (held.is_block) return;
  flag(spv::DecorationPerPrimitiveEXT, qualifiers.per_primitive);
  flag(spv::DecorationNonWritable, qualifiers.readonly);
  flag(spv::DecorationNonReadable, qualifiers.writeonly);
  flag(spv::DecorationRestrict, qualifiers.restrict);
  // The Vulkan memory model says these on each access instead.
  if (!shader.modes.vulkan_memory_model) {
    flag(spv::DecorationCoherent, qualifiers.coherence != ir::Coherence::none || qualifiers.volatile_);
    flag(spv::DecorationVolatile, qualifiers.volatile_);
  }

  if (!qualifiers.mediump) return;
  const ir::ValueType value =
      held.kind == ir::TypeKind::matrix ? shader.types[held.element].value : held.value;
  flag(spv::DecorationRelaxedPrecision, value.width() == 32 || held.kind == ir::TypeKind::sampler);
}

Id Declarations::declare_variable(ir::VariableId index) {
  const ir::Variable& declared = shader.variables[index];
  const spv::StorageClass storage = storage_class(declared);
  const ir::TypeId element = shader.types.without_arrays(declared.type);
  const ir::Type& held = shader.types[element];

  WordBuffer operands{storage};
  const Id pointer = pointer_type(storage, type(declared.type));
  if (ir::Refs leaves = declared.initializer; !leaves.empty())
    operands.push_back(initializer(declared.type, leaves));
  const Id id = module.new_id();
  append(storage == spv::StorageClassFunction ? locals_ : module.globals, spv::OpVariable, {pointer, id},
         operands);
  name(id, declared.name);
  const bool is_varying = declared.mode == Mode::input || declared.mode == Mode::output;
  if (is_varying || (has_version(4) && storage != spv::StorageClassFunction)) interface_.push_back(id);

  ir::Qualifiers qualifiers = is_internal(declared.mode)
                                  ? ir::Qualifiers{.mediump = declared.qualifiers.mediump}
                                  : declared.qualifiers;
  if (qualifiers.built_in != BuiltIn::none) {
    use_built_in(qualifiers.built_in);
    if (shader.stage == Stage::fragment && declared.mode == Mode::input && held.value.is_int())
      qualifiers.interpolation = ir::Interpolation::flat;
    const bool changes = (qualifiers.built_in == BuiltIn::helper_invocation && has_version(6)) ||
                         (is_subgroup_built_in(qualifiers.built_in) &&
                          shader.stage >= Stage::ray_generation && shader.stage != Stage::any_hit);
    if (changes && !shader.modes.vulkan_memory_model) module.decorate(id, spv::DecorationVolatile);
  }
  // Instructions name a payload by its id, so its location has done its work.
  if (declared.mode >= Mode::ray_payload) qualifiers.location = ir::unset;
  decorate(id, ir::unset, qualifiers, declared.type);

  const bool is_shared_block = declared.mode == Mode::shared && held.is_block;
  if (is_shared_block) {
    require(spv::CapabilityWorkgroupMemoryExplicitLayoutKHR);
    module.decorate(id, spv::DecorationAliased);
  }
  if (held.is_block)
    decorate_block(element, storage, declared.mode == Mode::storage || is_shared_block);
  else
    require_storage(element, storage, false);
  if (held.kind == ir::TypeKind::reference)
    module.decorate(
        id, declared.qualifiers.restrict ? spv::DecorationRestrictPointer : spv::DecorationAliasedPointer);
  const ir::Type& outermost = shader.types[declared.type];
  if (outermost.kind == ir::TypeKind::array && outermost.length == 0)
    require(spv::CapabilityRuntimeDescriptorArray);
  return id;
}

void Declarations::declare_interface() {
  for (uint32_t index = 0; index < shader.spec_constants.size(); ++index) spec_constant(index);
  for (ir::VariableId id = 0; id < shader.variables.size(); ++id)
    if (!is_internal(shader.variables[id].mode)) variable(id);
}

}  // namespace mezzo::spirv
