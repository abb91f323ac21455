#include "frontend/builtins/resources.h"

#include <glslang/Include/ResourceLimits.h>

namespace mezzo::frontend::builtins {
namespace {

struct Limit {
  std::string_view name;
  int TBuiltInResource::* field;
  int value;
};

#define MAX(name, value) {"Max" #name, &TBuiltInResource::max##name, value}
#define MIN(name, value) {"Min" #name, &TBuiltInResource::min##name, value}
// clang-format off
constexpr Limit limits[] = {
    MAX(Lights, 8), MAX(ClipPlanes, 6), MAX(TextureUnits, 2), MAX(TextureCoords, 8), MAX(VertexAttribs, 16),
    MAX(VertexUniformComponents, 4096), MAX(VaryingFloats, 60), MAX(VertexTextureImageUnits, 16),
    MAX(CombinedTextureImageUnits, 80), MAX(TextureImageUnits, 16), MAX(FragmentUniformComponents, 1024),
    MAX(DrawBuffers, 8), MAX(VertexUniformVectors, 256), MAX(VaryingVectors, 15),
    MAX(FragmentUniformVectors, 256), MAX(VertexOutputVectors, 16), MAX(FragmentInputVectors, 15),
    MIN(ProgramTexelOffset, -8), MAX(ProgramTexelOffset, 7), MAX(ClipDistances, 8),
    MAX(ComputeWorkGroupCountX, 65535), MAX(ComputeWorkGroupCountY, 65535),
    MAX(ComputeWorkGroupCountZ, 65535), MAX(ComputeWorkGroupSizeX, 1024), MAX(ComputeWorkGroupSizeY, 1024),
    MAX(ComputeWorkGroupSizeZ, 64), MAX(ComputeUniformComponents, 512), MAX(ComputeTextureImageUnits, 16),
    MAX(ComputeImageUniforms, 8), MAX(ComputeAtomicCounters, 8), MAX(ComputeAtomicCounterBuffers, 1),
    MAX(VaryingComponents, 60), MAX(VertexOutputComponents, 64), MAX(GeometryInputComponents, 64),
    MAX(GeometryOutputComponents, 128), MAX(FragmentInputComponents, 128), MAX(ImageUnits, 8),
    MAX(CombinedImageUnitsAndFragmentOutputs, 8), MAX(CombinedShaderOutputResources, 8), MAX(ImageSamples, 0),
    MAX(VertexImageUniforms, 0), MAX(TessControlImageUniforms, 0), MAX(TessEvaluationImageUniforms, 0),
    MAX(GeometryImageUniforms, 0), MAX(FragmentImageUniforms, 8), MAX(CombinedImageUniforms, 8),
    MAX(GeometryTextureImageUnits, 16), MAX(GeometryOutputVertices, 256),
    MAX(GeometryTotalOutputComponents, 1024), MAX(GeometryUniformComponents, 512),
    MAX(GeometryVaryingComponents, 60), MAX(TessControlInputComponents, 128),
    MAX(TessControlOutputComponents, 128), MAX(TessControlTextureImageUnits, 16),
    MAX(TessControlUniformComponents, 1024), MAX(TessControlTotalOutputComponents, 4096),
    MAX(TessEvaluationInputComponents, 128), MAX(TessEvaluationOutputComponents, 128),
    MAX(TessEvaluationTextureImageUnits, 16), MAX(TessEvaluationUniformComponents, 1024),
    MAX(TessPatchComponents, 120), MAX(PatchVertices, 32), MAX(TessGenLevel, 64), MAX(Viewports, 16),
    MAX(VertexAtomicCounters, 0), MAX(TessControlAtomicCounters, 0), MAX(TessEvaluationAtomicCounters, 0),
    MAX(GeometryAtomicCounters, 0), MAX(FragmentAtomicCounters, 8), MAX(CombinedAtomicCounters, 8),
    MAX(AtomicCounterBindings, 1), MAX(VertexAtomicCounterBuffers, 0),
    MAX(TessControlAtomicCounterBuffers, 0), MAX(TessEvaluationAtomicCounterBuffers, 0),
    MAX(GeometryAtomicCounterBuffers, 0), MAX(FragmentAtomicCounterBuffers, 0),
    MAX(CombinedAtomicCounterBuffers, 1), MAX(AtomicCounterBufferSize, 32), MAX(TransformFeedbackBuffers, 4),
    MAX(TransformFeedbackInterleavedComponents, 64), MAX(CullDistances, 8),
    MAX(CombinedClipAndCullDistances, 8), MAX(Samples, 4), MAX(MeshOutputVerticesNV, 256),
    MAX(MeshOutputPrimitivesNV, 512), MAX(MeshWorkGroupSizeX_NV, 32), MAX(MeshWorkGroupSizeY_NV, 1),
    MAX(MeshWorkGroupSizeZ_NV, 1), MAX(TaskWorkGroupSizeX_NV, 32), MAX(TaskWorkGroupSizeY_NV, 1),
    MAX(TaskWorkGroupSizeZ_NV, 1), MAX(MeshViewCountNV, 4), MAX(MeshOutputVerticesEXT, 256),
    MAX(MeshOutputPrimitivesEXT, 256), MAX(MeshWorkGroupSizeX_EXT, 128), MAX(MeshWorkGroupSizeY_EXT, 128),
    MAX(MeshWorkGroupSizeZ_EXT, 128), MAX(TaskWorkGroupSizeX_EXT, 128), MAX(TaskWorkGroupSizeY_EXT, 128),
    MAX(TaskWorkGroupSizeZ_EXT, 128), MAX(MeshViewCountEXT, 4), MAX(DualSourceDrawBuffersEXT, 1),
};
// clang-format on

constexpr TBuiltInResource defaults = [] {
  TBuiltInResource resources{};
  for (const Limit& limit : limits) resources.*limit.field = limit.value;
  // None of the restrictions on loops and indexing that GLSL ES 1.00 allows an implementation to have.
  resources.limits = {true, true, true, true, true, true, true, true, true};
  return resources;
}();

}  // namespace

const TBuiltInResource& default_resources() { return defaults; }

bool set_resource_limit(TBuiltInResource& resources, std::string_view name, int value) {
  for (const Limit& limit : limits) {
    if (limit.name != name) continue;
    resources.*limit.field = value;
    return true;
  }
  return false;
}

std::vector<std::pair<std::string_view, int>> default_resource_limits() {
  std::vector<std::pair<std::string_view, int>> all;
  for (const Limit& limit : limits) all.emplace_back(limit.name, limit.value);
  return all;
}

}  // namespace mezzo::frontend::builtins
