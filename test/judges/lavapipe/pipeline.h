// Compute and graphics pipelines, made from a plain description.
#pragma once

#include "test/judges/lavapipe/bindings.h"

namespace mezzo::test::lavapipe {

struct PipelineDescription {
  Stage stage = Stage::compute;
  Words module;
  Words feeder;  ///< The vertex shader that runs before a fragment module.
  std::vector<exec::Specialization> specializations;
  SetLayouts layouts;
  std::vector<VkVertexInputAttributeDescription> attributes;  ///< 16 bytes each, interleaved in binding 0.
  std::vector<VkFormat> targets;
};

struct Pipeline {
  explicit Pipeline(const PipelineDescription& description);

  Objects objects;
  PipelineLayout layout;
  VkPipeline handle = nullptr;
};

/// Valid until the next call. Asking for the same pipeline again compiles nothing.
const Pipeline& pipeline_for(const PipelineDescription& description);

/// A fragment pipeline writes depth here, and counts in the stencil whether a pixel was shaded to the end.
inline constexpr VkFormat depth_stencil_format = VK_FORMAT_D32_SFLOAT_S8_UINT;

}  // namespace mezzo::test::lavapipe
