#include "frontend/translate/qualifiers.h"

#include <glslang/build_info.h>

namespace mezzo::frontend {

using namespace glslang;
using ir::BuiltIn;

namespace {

uint32_t if_set(bool is_set, uint32_t value) { return is_set ? value : ir::unset; }

ir::Coherence coherence_of(const TQualifier& qualifier) {
  if (qualifier.devicecoherent) return ir::Coherence::device;
  if (qualifier.queuefamilycoherent) return ir::Coherence::queue_family;
  if (qualifier.coherent) return ir::Coherence::plain;
  if (qualifier.shadercallcoherent) return ir::Coherence::shader_call;
  if (qualifier.workgroupcoherent) return ir::Coherence::workgroup;
  return qualifier.subgroupcoherent ? ir::Coherence::subgroup : ir::Coherence::none;
}

ir::Interpolation interpolation_of(const TQualifier& qualifier) {
  if (qualifier.pervertexEXT || qualifier.pervertexNV) return ir::Interpolation::per_vertex;
  if (qualifier.flat) return ir::Interpolation::flat;
  return qualifier.nopersp ? ir::Interpolation::no_perspective : ir::Interpolation::smooth;
}

void refuse_vendor_qualifiers(const TQualifier& qualifier, SourceLoc loc) {
  constexpr int no_secondary_offset = -2048;
  if (qualifier.explicitInterp) unsupported(loc, E_GL_AMD_shader_explicit_vertex_parameter);
  if (qualifier.layoutPassthrough) unsupported(loc, E_SPV_NV_geometry_shader_passthrough);
  if (qualifier.layoutViewportRelative) unsupported(loc, E_GL_NV_viewport_array2);
  if (qualifier.layoutSecondaryViewportRelativeOffset != no_secondary_offset)
    unsupported(loc, E_GL_NV_stereo_view_rendering);
  if (qualifier.perViewNV || qualifier.perTaskNV) unsupported(loc, E_GL_NV_mesh_shader);
  if (qualifier.layoutHitObjectShaderRecordNV) unsupported(loc, E_GL_NV_shader_invocation_reorder);
  if (qualifier.hasSprivDecorate()) unsupported(loc, E_GL_EXT_spirv_intrinsics);
}

void refuse_vendor_modes(const TIntermediate& tree, SourceLoc loc) {
  // These two change what the whole stage means.
  for (const char* extension : {E_GL_NV_ray_tracing, E_GL_NV_mesh_shader})
    if (tree.getStage() >= EShLangRayGen && tree.IsRequestedExtension(extension)) unsupported(loc, extension);
  if (tree.hasSpirvRequirement() || tree.hasSpirvExecutionMode()) unsupported(loc, E_GL_EXT_spirv_intrinsics);
  if (tree.getBindlessMode()) unsupported(loc, E_GL_ARB_bindless_texture);
  if (tree.hasLayoutDerivativeModeNone()) unsupported(loc, E_GL_NV_compute_shader_derivatives);
  if (tree.getLayoutOverrideCoverage()) unsupported(loc, E_GL_NV_sample_mask_override_coverage);
  if (tree.getEarlyAndLateFragmentTestsAMD() || tree.getStencil() != ElsNone)
    unsupported(loc, E_GL_AMD_shader_early_and_late_fragment_tests);
}

}  // namespace

ir::Qualifiers convert_qualifiers(const Context& context, const TQualifier& qualifier, SourceLoc loc) {
  refuse_vendor_qualifiers(qualifier, loc);
  ir::Qualifiers result{
      .location = if_set(qualifier.hasLocation(), qualifier.layoutLocation),
      .component = if_set(qualifier.hasComponent(), qualifier.layoutComponent),
      .index = if_set(qualifier.hasIndex(), qualifier.layoutIndex),
      .set = if_set(qualifier.hasSet(), qualifier.layoutSet),
      .binding = if_set(qualifier.hasBinding(), qualifier.layoutBinding),
      .input_attachment = if_set(qualifier.hasAttachment(), qualifier.layoutAttachment),
      .offset = if_set(qualifier.hasXfbOffset(), qualifier.layoutXfbOffset),
      .stream = if_set(qualifier.hasStream() && context.tree.isMultiStream(), qualifier.layoutStream),
      .built_in = convert_built_in(context, qualifier.builtIn),
      .interpolation = interpolation_of(qualifier),
      .coherence = coherence_of(qualifier),
      .centroid = qualifier.centroid,
      .sample = qualifier.sample,
      .patch = qualifier.patch,
      .per_primitive = qualifier.perPrimitiveNV,
      .invariant = qualifier.invariant,
      .precise = qualifier.noContraction,
      .readonly = qualifier.readonly,
      .writeonly = qualifier.writeonly,
      .restrict = qualifier.restrict,
      .volatile_ = qualifier.volatil,
      .non_private = qualifier.nonprivate,
  };
  if (context.tree.getXfbMode() && qualifier.hasXfbBuffer()) {
    const unsigned stride = context.tree.getXfbStride(qualifier.layoutXfbBuffer);
    result.xfb_buffer = qualifier.layoutXfbBuffer;
    result.xfb_stride = if_set(stride != TQualifier::layoutXfbStrideEnd, stride);
  }
  return result;
}

void inherit_qualifiers(ir::Qualifiers& member, const ir::Qualifiers& block) {
  // These belong to the block alone, although glslang copies some of them down.
  member.set = member.binding = member.xfb_buffer = member.xfb_stride = member.stream = ir::unset;
  if (member.interpolation == ir::Interpolation::smooth) member.interpolation = block.interpolation;
  member.coherence = std::max(member.coherence, block.coherence);
  using Q = ir::Qualifiers;
  for (bool Q::* flag : {&Q::centroid, &Q::sample, &Q::patch, &Q::per_primitive, &Q::invariant, &Q::precise,
                         &Q::readonly, &Q::writeonly, &Q::restrict, &Q::volatile_, &Q::non_private})
    member.*flag |= block.*flag;
}

BuiltIn convert_built_in(const Context& context, TBuiltInVariable built_in) {
  const bool by_index = context.targets_vulkan() && context.shader.stage == Stage::vertex;
  // clang-format off
  switch (built_in) {
    case EbvPosition:             return BuiltIn::position;
    case EbvPointSize:            return BuiltIn::point_size;
    case EbvClipDistance:         return BuiltIn::clip_distance;
    case EbvCullDistance:         return BuiltIn::cull_distance;
    case EbvVertexIndex:          return BuiltIn::vertex_index;
    case EbvInstanceIndex:        return BuiltIn::instance_index;
    case EbvVertexId:             return by_index ? BuiltIn::vertex_index : BuiltIn::vertex_id;
    case EbvInstanceId:           return by_index ? BuiltIn::instance_index : BuiltIn::instance_id;
    case EbvBaseVertex:           return BuiltIn::base_vertex;
    case EbvBaseInstance:         return BuiltIn::base_instance;
    case EbvDrawId:               return BuiltIn::draw_index;
    case EbvPrimitiveId:          return BuiltIn::primitive_id;
    case EbvInvocationId:         return BuiltIn::invocation_id;
    case EbvLayer:                return BuiltIn::layer;
    case EbvViewportIndex:        return BuiltIn::viewport_index;
    case EbvViewIndex:            return BuiltIn::view_index;
    case EbvDeviceIndex:          return BuiltIn::device_index;
    case EbvTessLevelOuter:       return BuiltIn::tess_level_outer;
    case EbvTessLevelInner:       return BuiltIn::tess_level_inner;
    case EbvTessCoord:            return BuiltIn::tess_coord;
    case EbvPatchVertices:        return BuiltIn::patch_vertices;
    case EbvFragCoord:            return BuiltIn::frag_coord;
    case EbvPointCoord:           return BuiltIn::point_coord;
    case EbvFace:                 return BuiltIn::front_facing;
    case EbvSampleId:             return BuiltIn::sample_id;
    case EbvSamplePosition:       return BuiltIn::sample_position;
    case EbvSampleMask:           return BuiltIn::sample_mask;
    case EbvFragDepth:            return BuiltIn::frag_depth;
    case EbvFragStencilRef:       return BuiltIn::frag_stencil_ref;
    case EbvHelperInvocation:     return BuiltIn::helper_invocation;
    case EbvFragFullyCoveredNV:   return BuiltIn::fully_covered;
    case EbvBaryCoordEXT: case EbvBaryCoordNV:                 return BuiltIn::bary_coord;
    case EbvBaryCoordNoPerspEXT: case EbvBaryCoordNoPerspNV:   return BuiltIn::bary_coord_no_perspective;
    case EbvShadingRateKHR:       return BuiltIn::shading_rate;
    case EbvPrimitiveShadingRateKHR:                           return BuiltIn::primitive_shading_rate;
    case EbvFragSizeEXT: case EbvFragmentSizeNV:               return BuiltIn::frag_size;
    case EbvFragInvocationCountEXT: case EbvInvocationsPerPixelNV: return BuiltIn::frag_invocation_count;
    case EbvNumWorkGroups:        return BuiltIn::num_workgroups;
    case EbvWorkGroupId:          return BuiltIn::workgroup_id;
    case EbvLocalInvocationId:    return BuiltIn::local_invocation_id;
    case EbvGlobalInvocationId:   return BuiltIn::global_invocation_id;
    case EbvLocalInvocationIndex: return BuiltIn::local_invocation_index;
    case EbvNumSubgroups:         return BuiltIn::num_subgroups;
    case EbvSubgroupID:           return BuiltIn::subgroup_id;
    case EbvSubGroupSize: case EbvSubgroupSize2:               return BuiltIn::subgroup_size;
    case EbvSubGroupInvocation: case EbvSubgroupInvocation2:   return BuiltIn::subgroup_invocation_id;
    case EbvSubGroupEqMask: case EbvSubgroupEqMask2:           return BuiltIn::subgroup_eq_mask;
    case EbvSubGroupGeMask: case EbvSubgroupGeMask2:           return BuiltIn::subgroup_ge_mask;
    case EbvSubGroupGtMask: case EbvSubgroupGtMask2:           return BuiltIn::subgroup_gt_mask;
    case EbvSubGroupLeMask: case EbvSubgroupLeMask2:           return BuiltIn::subgroup_le_mask;
    case EbvSubGroupLtMask: case EbvSubgroupLtMask2:           return BuiltIn::subgroup_lt_mask;
    case EbvPrimitivePointIndicesEXT:    return BuiltIn::primitive_point_indices;
    case EbvPrimitiveLineIndicesEXT:     return BuiltIn::primitive_line_indices;
    case EbvPrimitiveTriangleIndicesEXT: return BuiltIn::primitive_triangle_indices;
    case EbvCullPrimitiveEXT:     return BuiltIn::cull_primitive;
    case EbvLaunchId:             return BuiltIn::launch_id;
    case EbvLaunchSize:           return BuiltIn::launch_size;
    case EbvWorldRayOrigin:       return BuiltIn::world_ray_origin;
    case EbvWorldRayDirection:    return BuiltIn::world_ray_direction;
    case EbvObjectRayOrigin:      return BuiltIn::object_ray_origin;
    case EbvObjectRayDirection:   return BuiltIn::object_ray_direction;
    case EbvRayTmin:              return BuiltIn::ray_t_min;
    case EbvRayTmax: case EbvHitT:                             return BuiltIn::ray_t_max;
    case EbvInstanceCustomIndex:  return BuiltIn::instance_custom_index;
    case EbvObjectToWorld: case EbvObjectToWorld3x4:           return BuiltIn::object_to_world;
    case EbvWorldToObject: case EbvWorldToObject3x4:           return BuiltIn::world_to_object;
    case EbvHitKind:              return BuiltIn::hit_kind;
    case EbvIncomingRayFlags:     return BuiltIn::incoming_ray_flags;
    case EbvGeometryIndex:        return BuiltIn::ray_geometry_index;
    case EbvCullMask:             return BuiltIn::cull_mask;
    default:                      return BuiltIn::none;
  }
  // clang-format on
}

bool is_left_out(const Context& context, const TType& member) {
  if (member.hiddenMember()) return true;
#if GLSLANG_VERSION_MAJOR >= 13
  if (member.getQualifier().builtIn == EbvPrimitiveShadingRateKHR)
    return !context.tree.getRequestedExtensions().contains(E_GL_EXT_fragment_shading_rate);
#endif
  const TQualifier& qualifier = member.getQualifier();
  return view(member.getFieldName()).starts_with("gl_") &&
         convert_built_in(context, qualifier.builtIn) == BuiltIn::none;
}

std::optional<uint32_t> fixed_location(Stage stage, std::string_view name, bool is_input) {
  if (stage == Stage::vertex && is_input) {
    // The aliasing of conventional and generic attributes that OpenGL drivers settled on.
    if (name.starts_with("gl_MultiTexCoord")) return 8 + name.back() - '0';
    if (name == "gl_Vertex") return 0;
    if (name == "gl_Normal") return 2;
    if (name == "gl_Color") return 3;
    if (name == "gl_SecondaryColor") return 4;
    if (name == "gl_FogCoord") return 5;
    return std::nullopt;
  }
  if (name == "gl_FragColor" || name == "gl_FragData" || name.starts_with("gl_SecondaryFrag")) return 0;
  // Above the shader's own varyings, and the same in every stage.
  if (name == "gl_FrontColor" || name == "gl_Color") return 18;
  if (name == "gl_FrontSecondaryColor" || name == "gl_SecondaryColor") return 19;
  if (name == "gl_BackColor") return 20;
  if (name == "gl_BackSecondaryColor") return 21;
  if (name == "gl_FogFragCoord") return 22;
  if (name == "gl_TexCoord") return 23;
  return std::nullopt;
}

ir::ExecutionModes convert_execution_modes(const Context& context, SourceLoc entry_point) {
  // The IR lists these enums in glslang's order.
  static_assert(int(ElgIsolines) == int(ir::Primitive::isolines) && int(EvoCcw) == int(ir::VertexOrder::ccw));
  static_assert(int(EvsFractionalOdd) == int(ir::Spacing::fractional_odd));
  static_assert(int(EioShadingRateInterlockUnordered) == int(ir::Interlock::shading_rate_unordered));
  static_assert(int(EldUnchanged) - int(EldAny) == int(ir::DepthLayout::unchanged));
  const TIntermediate& tree = context.tree;
  refuse_vendor_modes(tree, entry_point);
  const Stage stage = context.shader.stage;
  return {
      .workgroup_size = {tree.getLocalSize(0), tree.getLocalSize(1), tree.getLocalSize(2)},
      .vertices = uint32_t(tree.getVertices()),
      .primitives = uint32_t(tree.getPrimitives()),
      .invocations = if_set(stage == Stage::geometry, tree.getInvocations()),
      .input_primitive = ir::Primitive(tree.getInputPrimitive()),
      .output_primitive = ir::Primitive(tree.getOutputPrimitive()),
      .spacing = ir::Spacing(tree.getVertexSpacing()),
      .vertex_order = ir::VertexOrder(tree.getVertexOrder()),
      .depth_layout = ir::DepthLayout(std::max(tree.getDepth(), EldAny) - EldAny),
      .interlock = ir::Interlock(tree.getInterlockOrdering()),
      .point_mode = tree.getPointMode(),
      .transform_feedback = tree.getXfbMode(),
      .multiple_streams = tree.isMultiStream(),
      .origin_lower_left =
          stage == Stage::fragment && !context.targets_vulkan() && !tree.getOriginUpperLeft(),
      .pixel_center_integer = !context.targets_vulkan() && tree.getPixelCenterInteger(),
      .early_fragment_tests = tree.getEarlyFragmentTests(),
      .post_depth_coverage = tree.getPostDepthCoverage(),
      .depth_replacing = tree.isDepthReplacing(),
      .vulkan_memory_model = tree.usingVulkanMemoryModel(),
      .subgroup_uniform_control_flow = tree.getSubgroupUniformControlFlow(),
      .storage_buffer_class = tree.usingStorageBuffer(),
  };
}

}  // namespace mezzo::frontend
