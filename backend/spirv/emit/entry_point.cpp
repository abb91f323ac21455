// The memory model, the entry point with its execution modes, and the source text.

#include <algorithm>

#include "backend/spirv/emit/declarations.h"

namespace mezzo::spirv {
namespace {

using ir::Primitive;

/// In the order of Stage.
constexpr spv::ExecutionModel execution_models[] = {spv::ExecutionModelVertex,
                                                    spv::ExecutionModelTessellationControl,
                                                    spv::ExecutionModelTessellationEvaluation,
                                                    spv::ExecutionModelGeometry,
                                                    spv::ExecutionModelFragment,
                                                    spv::ExecutionModelGLCompute,
                                                    spv::ExecutionModelTaskEXT,
                                                    spv::ExecutionModelMeshEXT,
                                                    spv::ExecutionModelRayGenerationKHR,
                                                    spv::ExecutionModelIntersectionKHR,
                                                    spv::ExecutionModelAnyHitKHR,
                                                    spv::ExecutionModelClosestHitKHR,
                                                    spv::ExecutionModelMissKHR,
                                                    spv::ExecutionModelCallableKHR};

spv::ExecutionMode input_mode(Primitive primitive) {
  switch (primitive) {
    case Primitive::points: return spv::ExecutionModeInputPoints;
    case Primitive::lines: return spv::ExecutionModeInputLines;
    case Primitive::lines_adjacency: return spv::ExecutionModeInputLinesAdjacency;
    case Primitive::triangles_adjacency: return spv::ExecutionModeInputTrianglesAdjacency;
    case Primitive::quads: return spv::ExecutionModeQuads;
    case Primitive::isolines: return spv::ExecutionModeIsolines;
    default: return spv::ExecutionModeTriangles;
  }
}

spv::ExecutionMode output_mode(Primitive primitive) {
  switch (primitive) {
    case Primitive::points: return spv::ExecutionModeOutputPoints;
    case Primitive::lines: return spv::ExecutionModeOutputLinesEXT;
    case Primitive::line_strip: return spv::ExecutionModeOutputLineStrip;
    case Primitive::triangles: return spv::ExecutionModeOutputTrianglesEXT;
    default: return spv::ExecutionModeOutputTriangleStrip;
  }
}

/// The longest prefix that fits one instruction and splits no UTF-8 sequence.
std::string_view first_piece(std::string_view text) {
  size_t length = 4 * (max_instruction_words - 8);
  if (text.size() <= length) return text;
  for (int step = 0; step < 3 && (text[length] & 0xc0) == 0x80; ++step) --length;
  return text.substr(0, length);
}

}  // namespace

void Declarations::declare_entry_point(Id function) {
  const bool is_vulkan_model = shader.modes.vulkan_memory_model;
  append(module.preamble, spv::OpMemoryModel,
         {has_references_ ? spv::AddressingModelPhysicalStorageBuffer64 : spv::AddressingModelLogical,
          is_vulkan_model ? spv::MemoryModelVulkan : spv::MemoryModelGLSL450});
  append_with_string(module.preamble, spv::OpEntryPoint, {execution_models[size_t(shader.stage)], function},
                     options.entry_point, interface_);
  if (options.debug_sources || options.level == OptLevel::none)
    append_with_string(module.names, spv::OpName, {function}, options.entry_point);
  declare_modes(function);
  if (shader.stage >= Stage::compute && shader.stage <= Stage::mesh) declare_workgroup_size(function);
}

void Declarations::declare_modes(Id function) {
  const ir::ExecutionModes& modes = shader.modes;
  const auto flag = [&](bool is_set, spv::ExecutionMode mode) {
    if (is_set) append(module.preamble, spv::OpExecutionMode, {function, mode});
  };
  const auto number = [&](spv::ExecutionMode mode, uint32_t value) {
    if (value != ir::unset) append(module.preamble, spv::OpExecutionMode, {function, mode, value});
  };
  // For an enum whose members after the first are the modes from `first` on.
  const auto choice = [&](auto member, spv::ExecutionMode first) {
    flag(unsigned(member) != 0, spv::ExecutionMode(first + unsigned(member) - 1));
  };

  flag(modes.transform_feedback, spv::ExecutionModeXfb);
  flag(modes.subgroup_uniform_control_flow, spv::ExecutionModeSubgroupUniformControlFlowKHR);
  if (shader.stage == Stage::fragment) {
    const bool is_lower_left = modes.origin_lower_left && options.env == TargetEnv::opengl;
    flag(true, is_lower_left ? spv::ExecutionModeOriginLowerLeft : spv::ExecutionModeOriginUpperLeft);
    flag(modes.pixel_center_integer && options.env == TargetEnv::opengl,
         spv::ExecutionModePixelCenterInteger);
    flag(modes.early_fragment_tests, spv::ExecutionModeEarlyFragmentTests);
    flag(modes.post_depth_coverage, spv::ExecutionModePostDepthCoverage);
    flag(modes.depth_replacing, spv::ExecutionModeDepthReplacing);
    const auto is_stencil = [](const ir::Variable& variable) {
      return variable.qualifiers.built_in == ir::BuiltIn::frag_stencil_ref;
    };
    flag(std::ranges::any_of(shader.variables, is_stencil), spv::ExecutionModeStencilRefReplacingEXT);
    choice(modes.depth_layout, spv::ExecutionModeDepthGreater);
    choice(modes.interlock, spv::ExecutionModePixelInterlockOrderedEXT);
    return;
  }
  if (shader.stage == Stage::geometry)
    number(spv::ExecutionModeInvocations, modes.invocations == ir::unset ? 1 : modes.invocations);
  flag(modes.input_primitive != Primitive::none, input_mode(modes.input_primitive));
  flag(modes.output_primitive != Primitive::none, output_mode(modes.output_primitive));
  number(spv::ExecutionModeOutputVertices, modes.vertices);
  number(spv::ExecutionModeOutputPrimitivesEXT, modes.primitives);
  choice(modes.spacing, spv::ExecutionModeSpacingEqual);
  choice(modes.vertex_order, spv::ExecutionModeVertexOrderCw);
  flag(modes.point_mode, spv::ExecutionModePointMode);
}

// The WorkgroupSize built-in overrides LocalSize. Unlike LocalSizeId, it needs no device feature.
void Declarations::declare_workgroup_size(Id function) {
  const auto& size = shader.modes.workgroup_size;
  const auto& specialized = shader.modes.workgroup_size_spec;
  append(module.preamble, spv::OpExecutionMode, {function, spv::ExecutionModeLocalSize}, size);
  if (specialized == std::array{ir::unset, ir::unset, ir::unset}) return;

  Id sides[3];
  for (size_t axis = 0; axis < 3; ++axis)
    sides[axis] =
        specialized[axis] == ir::unset ? uint_constant(size[axis]) : spec_constant(specialized[axis]);
  const Id composite = composite_constant(value_type({ir::Scalar::i32, 3}), sides);
  module.decorate(composite, spv::DecorationBuiltIn, {spv::BuiltInWorkgroupSize});
}

void Declarations::declare_sources() {
  const uint32_t language = options.source_is_es ? spv::SourceLanguageESSL : spv::SourceLanguageGLSL;
  if (!options.debug_sources)
    return append(module.sources, spv::OpSource, {language, options.source_version});
  for (const SourceFile& file : options.debug_sources->files) {
    file_names_.push_back(module.string(file.name));
    std::string_view rest = file.text.c_str();  // A literal string cannot hold a zero byte.
    append_with_string(module.sources, spv::OpSource, {language, options.source_version, file_names_.back()},
                       first_piece(rest));
    while (!(rest = rest.substr(first_piece(rest).size())).empty())
      append_with_string(module.sources, spv::OpSourceContinued, {}, first_piece(rest));
  }
}

}  // namespace mezzo::spirv
