// Most features follow from a capability (Vulkan specification, "Capabilities" in the SPIR-V environment
// appendix). The rest follow from what the code does and how its blocks are laid out.

#include "backend/spirv/needs.h"

#include <algorithm>

#include "backend/spirv/binary/grammar.h"
#include "ir/deref.h"
#include "ir/immediates.h"

namespace mezzo::spirv {
namespace {

using ir::Mode;
using ir::Op;
using ir::TypeKind;

std::string_view feature_of(spv::Capability capability) {
  switch (capability) {
    case spv::CapabilityGeometry: return "geometryShader";
    case spv::CapabilityTessellation: return "tessellationShader";
    case spv::CapabilityFloat16: return "shaderFloat16";
    case spv::CapabilityFloat64: return "shaderFloat64";
    case spv::CapabilityInt8: return "shaderInt8";
    case spv::CapabilityInt16: return "shaderInt16";
    case spv::CapabilityInt64: return "shaderInt64";
    case spv::CapabilityStorageBuffer8BitAccess: return "storageBuffer8BitAccess";
    case spv::CapabilityUniformAndStorageBuffer8BitAccess: return "uniformAndStorageBuffer8BitAccess";
    case spv::CapabilityStoragePushConstant8: return "storagePushConstant8";
    case spv::CapabilityStorageBuffer16BitAccess: return "storageBuffer16BitAccess";
    case spv::CapabilityUniformAndStorageBuffer16BitAccess: return "uniformAndStorageBuffer16BitAccess";
    case spv::CapabilityStoragePushConstant16: return "storagePushConstant16";
    case spv::CapabilityStorageInputOutput16: return "storageInputOutput16";
    case spv::CapabilityWorkgroupMemoryExplicitLayoutKHR: return "workgroupMemoryExplicitLayout";
    case spv::CapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR:
      return "workgroupMemoryExplicitLayout8BitAccess";
    case spv::CapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR:
      return "workgroupMemoryExplicitLayout16BitAccess";
    case spv::CapabilityPhysicalStorageBufferAddresses: return "bufferDeviceAddress";
    case spv::CapabilityVulkanMemoryModel: return "vulkanMemoryModel";
    case spv::CapabilityVulkanMemoryModelDeviceScope: return "vulkanMemoryModelDeviceScope";

    case spv::CapabilityTessellationPointSize:
    case spv::CapabilityGeometryPointSize: return "shaderTessellationAndGeometryPointSize";
    case spv::CapabilityClipDistance: return "shaderClipDistance";
    case spv::CapabilityCullDistance: return "shaderCullDistance";
    case spv::CapabilityMultiViewport: return "multiViewport";
    case spv::CapabilityShaderLayer: return "shaderOutputLayer";
    case spv::CapabilityShaderViewportIndex: return "shaderOutputViewportIndex";
    case spv::CapabilityShaderViewportIndexLayerEXT: return "VK_EXT_shader_viewport_index_layer";
    case spv::CapabilityDrawParameters: return "shaderDrawParameters";
    case spv::CapabilityMultiView: return "multiview";
    case spv::CapabilityTransformFeedback: return "transformFeedback";
    case spv::CapabilityGeometryStreams: return "geometryStreams";

    case spv::CapabilitySampleRateShading:
    case spv::CapabilityInterpolationFunction: return "sampleRateShading";
    case spv::CapabilityDemoteToHelperInvocation: return "shaderDemoteToHelperInvocation";
    case spv::CapabilityFragmentBarycentricKHR: return "fragmentShaderBarycentric";
    case spv::CapabilityFragmentDensityEXT: return "fragmentDensityMap";
    case spv::CapabilityFragmentShadingRateKHR: return "VK_KHR_fragment_shading_rate";
    case spv::CapabilityFragmentFullyCoveredEXT: return "VK_EXT_conservative_rasterization";
    case spv::CapabilityStencilExportEXT: return "VK_EXT_shader_stencil_export";
    case spv::CapabilitySampleMaskPostDepthCoverage: return "VK_EXT_post_depth_coverage";
    case spv::CapabilityFragmentShaderPixelInterlockEXT: return "fragmentShaderPixelInterlock";
    case spv::CapabilityFragmentShaderSampleInterlockEXT: return "fragmentShaderSampleInterlock";
    case spv::CapabilityFragmentShaderShadingRateInterlockEXT: return "fragmentShaderShadingRateInterlock";

    case spv::CapabilityImageGatherExtended: return "shaderImageGatherExtended";
    case spv::CapabilityStorageImageMultisample:
    case spv::CapabilityImageMSArray: return "shaderStorageImageMultisample";
    case spv::CapabilityImageCubeArray:
    case spv::CapabilitySampledCubeArray: return "imageCubeArray";
    case spv::CapabilitySparseResidency: return "shaderResourceResidency";
    case spv::CapabilityMinLod: return "shaderResourceMinLod";
    case spv::CapabilityStorageImageExtendedFormats: return "shaderStorageImageExtendedFormats";
    case spv::CapabilityStorageImageReadWithoutFormat: return "shaderStorageImageReadWithoutFormat";
    case spv::CapabilityStorageImageWriteWithoutFormat: return "shaderStorageImageWriteWithoutFormat";
    case spv::CapabilityInt64ImageEXT: return "shaderImageInt64Atomics";

    case spv::CapabilityRuntimeDescriptorArray: return "runtimeDescriptorArray";
    case spv::CapabilityInputAttachmentArrayDynamicIndexing:
      return "shaderInputAttachmentArrayDynamicIndexing";
    case spv::CapabilityUniformTexelBufferArrayDynamicIndexing:
      return "shaderUniformTexelBufferArrayDynamicIndexing";
    case spv::CapabilityStorageTexelBufferArrayDynamicIndexing:
      return "shaderStorageTexelBufferArrayDynamicIndexing";
    case spv::CapabilityUniformBufferArrayNonUniformIndexing:
      return "shaderUniformBufferArrayNonUniformIndexing";
    case spv::CapabilitySampledImageArrayNonUniformIndexing:
      return "shaderSampledImageArrayNonUniformIndexing";
    case spv::CapabilityStorageBufferArrayNonUniformIndexing:
      return "shaderStorageBufferArrayNonUniformIndexing";
    case spv::CapabilityStorageImageArrayNonUniformIndexing:
      return "shaderStorageImageArrayNonUniformIndexing";
    case spv::CapabilityInputAttachmentArrayNonUniformIndexing:
      return "shaderInputAttachmentArrayNonUniformIndexing";
    case spv::CapabilityUniformTexelBufferArrayNonUniformIndexing:
      return "shaderUniformTexelBufferArrayNonUniformIndexing";
    case spv::CapabilityStorageTexelBufferArrayNonUniformIndexing:
      return "shaderStorageTexelBufferArrayNonUniformIndexing";

    case spv::CapabilityGroupNonUniform: return "VK_SUBGROUP_FEATURE_BASIC_BIT";
    case spv::CapabilityGroupNonUniformVote: return "VK_SUBGROUP_FEATURE_VOTE_BIT";
    case spv::CapabilityGroupNonUniformArithmetic: return "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT";
    case spv::CapabilityGroupNonUniformBallot: return "VK_SUBGROUP_FEATURE_BALLOT_BIT";
    case spv::CapabilityGroupNonUniformShuffle: return "VK_SUBGROUP_FEATURE_SHUFFLE_BIT";
    case spv::CapabilityGroupNonUniformShuffleRelative: return "VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT";
    case spv::CapabilityGroupNonUniformClustered: return "VK_SUBGROUP_FEATURE_CLUSTERED_BIT";
    case spv::CapabilityGroupNonUniformQuad: return "VK_SUBGROUP_FEATURE_QUAD_BIT";
    case spv::CapabilitySubgroupBallotKHR: return "VK_EXT_shader_subgroup_ballot";
    case spv::CapabilitySubgroupVoteKHR: return "VK_EXT_shader_subgroup_vote";

    case spv::CapabilityRayTracingKHR: return "rayTracingPipeline";
    case spv::CapabilityRayQueryKHR: return "rayQuery";
    case spv::CapabilityRayCullMaskKHR: return "rayTracingMaintenance1";
    case spv::CapabilityRayTraversalPrimitiveCullingKHR: return "rayTraversalPrimitiveCulling";
    case spv::CapabilityMeshShadingEXT: return "meshShader";
    default: return "";
  }
}

/// Atomics on 64-bit integers and on floats have a feature for each kind of memory.
std::string_view atomic_feature(ir::AtomicOp kind, ir::ValueType type, Mode mode) {
  using ir::AtomicOp;
  if (type.is_int()) {
    if (type.width() < 64 || mode == Mode::resource) return "";
    return mode == Mode::shared ? "shaderSharedInt64Atomics" : "shaderBufferInt64Atomics";
  }
  static constexpr char names[][3][32] = {
      {"shaderBufferFloat16Atomics", "shaderBufferFloat16AtomicAdd", "shaderBufferFloat16AtomicMinMax"},
      {"shaderBufferFloat32Atomics", "shaderBufferFloat32AtomicAdd", "shaderBufferFloat32AtomicMinMax"},
      {"shaderBufferFloat64Atomics", "shaderBufferFloat64AtomicAdd", "shaderBufferFloat64AtomicMinMax"},
      {"shaderSharedFloat16Atomics", "shaderSharedFloat16AtomicAdd", "shaderSharedFloat16AtomicMinMax"},
      {"shaderSharedFloat32Atomics", "shaderSharedFloat32AtomicAdd", "shaderSharedFloat32AtomicMinMax"},
      {"shaderSharedFloat64Atomics", "shaderSharedFloat64AtomicAdd", "shaderSharedFloat64AtomicMinMax"},
      {"shaderImageFloat32Atomics", "shaderImageFloat32AtomicAdd", "shaderImageFloat32AtomicMinMax"}};
  const size_t row = mode == Mode::resource ? 6 : type.width() / 32 + (mode == Mode::shared ? 3 : 0);
  return names[row][kind == AtomicOp::fadd ? 1 : kind == AtomicOp::fmin || kind == AtomicOp::fmax ? 2 : 0];
}

std::string_view indexing_feature(const ir::Type& element, Mode mode) {
  if (mode == Mode::uniform) return "shaderUniformBufferArrayDynamicIndexing";
  if (mode == Mode::storage) return "shaderStorageBufferArrayDynamicIndexing";
  const bool has_capability =
      element.image.dim == ir::ImageDim::buffer || element.image.dim == ir::ImageDim::subpass;
  if (mode != Mode::resource || has_capability || element.kind == TypeKind::acceleration_structure) return "";
  return element.image.storage ? "shaderStorageImageArrayDynamicIndexing"
                               : "shaderSampledImageArrayDynamicIndexing";
}

/// The rules of "Offset and Stride Assignment"; `least` is 16 for those of uniform buffers, and 1 otherwise.
struct StandardLayout {
  const ir::Types& types;
  uint32_t least;

  static uint32_t vector_alignment(ir::ValueType type) {
    return type.width() / 8 * (type.lanes() == 3 ? 4 : type.lanes());
  }

  uint32_t alignment(ir::TypeId id) const {
    const ir::Type& type = types[id];
    if (type.is_leaf()) return vector_alignment(type.value);
    if (type.row_major)
      return std::max(least, vector_alignment(types[type.element].value.with_lanes(type.length)));
    uint32_t largest = type.members.empty() ? std::max(least, alignment(type.element)) : least;
    for (const ir::Member& member : type.members) largest = std::max(largest, alignment(member.type));
    return largest;
  }

  bool allows(ir::TypeId id) const {
    const ir::Type& type = types[id];
    if (type.is_leaf()) return true;
    if (type.members.empty()) return type.stride % alignment(id) == 0 && allows(type.element);
    return std::ranges::all_of(type.members, [&](const ir::Member& member) {
      const uint64_t offset = member.qualifiers.offset, last = offset + types.explicit_size(member.type) - 1;
      // A vector may start anywhere that keeps it within 16 bytes.
      const bool is_unbroken = types[member.type].is_leaf() && offset / 16 == last / 16;
      return (is_unbroken || offset % alignment(member.type) == 0) && allows(member.type);
    });
  }
};

std::string_view layout_feature(const ir::Types& types, ir::TypeId block, Mode mode) {
  if (!StandardLayout{types, 1}.allows(block))
    return mode == Mode::shared ? "workgroupMemoryExplicitLayoutScalarBlockLayout" : "scalarBlockLayout";
  return mode == Mode::uniform && !StandardLayout{types, 16}.allows(block) ? "uniformBufferStandardLayout"
                                                                           : "";
}

void add_features_of_code(const ir::Shader& shader, std::vector<std::string_view>& features) {
  const ir::Function& function = shader.entry();
  for (const ir::Inst& inst : function.insts) {
    const ir::Refs operands = function.operands(inst);
    const auto mode = [&] { return mode_of(shader, function, operands[0]); };
    const bool is_atomic = inst.op == Op::atomic || inst.op == Op::image_atomic;
    if (is_atomic)
      features.push_back(
          atomic_feature(ir::AtomicOp(inst.imm), shader.types[pointee(function, operands[0])].value, mode()));
    if ((is_atomic || inst.op == Op::store || inst.op == Op::image_store) && shader.stage < Stage::compute &&
        (mode() == Mode::storage || mode() == Mode::device || mode() == Mode::resource))
      features.push_back(shader.stage == Stage::fragment ? "fragmentStoresAndAtomics"
                                                         : "vertexPipelineStoresAndAtomics");
    if (inst.op == Op::deref_index && operands[1].is_value() && function.is(operands[0], Op::deref_var))
      features.push_back(indexing_feature(shader.types[inst.aux], mode()));
    if (inst.op == Op::deref_cast) features.push_back(layout_feature(shader.types, inst.aux, Mode::device));
    if (inst.op >= Op::subgroup_elect && inst.op <= Op::quad_swap && !inst.type.is_bool() &&
        inst.type.width() != 32 && inst.type.scalar() != ir::Scalar::f64)
      features.push_back("shaderSubgroupExtendedTypes");
    if (inst.op == Op::read_clock)
      features.push_back(ir::Scope(inst.imm) == ir::Scope::device ? "shaderDeviceClock"
                                                                  : "shaderSubgroupClock");
  }
}

void add_features_of_declarations(const ir::Shader& shader, std::vector<std::string_view>& features) {
  for (const ir::Variable& variable : shader.variables) {
    const ir::TypeId element = shader.types.without_arrays(variable.type);
    const ir::Type& type = shader.types[element];
    const bool is_varying = variable.mode == Mode::input || variable.mode == Mode::output;
    if (type.is_block && !is_varying && type.members[0].qualifiers.offset != ir::unset)
      features.push_back(layout_feature(shader.types, element, variable.mode));
    if (variable.qualifiers.index == 1) features.push_back("dualSrcBlend");
  }
  if (shader.stage == Stage::task) features.push_back("taskShader");
  if (shader.modes.subgroup_uniform_control_flow) features.push_back("shaderSubgroupUniformControlFlow");
}

}  // namespace

Needs find_needs(const ir::Shader& shader, std::span<const uint32_t> module) {
  Needs needs;
  for_each_instruction(module.subspan(header_words), [&](WordSpan instruction) {
    if (opcode_of(instruction) == spv::OpExtension)
      needs.extensions.push_back(string_at(instruction.subspan(1)));
    if (opcode_of(instruction) != spv::OpCapability) return;
    needs.capabilities.push_back(grammar::capability(spv::Capability(instruction[1])).name());
    needs.device_features.push_back(feature_of(spv::Capability(instruction[1])));
  });
  add_features_of_code(shader, needs.device_features);
  add_features_of_declarations(shader, needs.device_features);
  for (std::vector<std::string_view>* names :
       {&needs.capabilities, &needs.extensions, &needs.device_features}) {
    std::erase(*names, "");
    std::ranges::sort(*names);
    names->erase(std::unique(names->begin(), names->end()), names->end());
  }
  return needs;
}

}  // namespace mezzo::spirv
