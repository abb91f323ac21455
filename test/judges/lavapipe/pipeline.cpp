#include "test/judges/lavapipe/pipeline.h"

#include <memory>

namespace mezzo::test::lavapipe {
namespace {

VkPipelineShaderStageCreateInfo shader_stage(Objects& objects, VkShaderStageFlagBits stage, WordSpan code,
                                             const VkSpecializationInfo* specialization) {
  const VkShaderModuleCreateInfo info{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                      code.size_bytes(), code.data()};
  const VkShaderModule module = objects.make(vkCreateShaderModule, vkDestroyShaderModule, info);
  return {
      VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, stage, module, "main", specialization};
}

VkPipeline graphics_pipeline(const PipelineDescription& description, VkPipelineLayout layout,
                             std::span<const VkPipelineShaderStageCreateInfo> stages) {
  const bool shades_pixels = description.stage == Stage::fragment;
  const uint32_t attribute_count = uint32_t(description.attributes.size()),
                 target_count = uint32_t(description.targets.size());
  const VkVertexInputBindingDescription vertices{0, attribute_count * 16, VK_VERTEX_INPUT_RATE_VERTEX};
  const VkPipelineVertexInputStateCreateInfo input{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                   nullptr,
                                                   0,
                                                   1,
                                                   &vertices,
                                                   attribute_count,
                                                   description.attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = shades_pixels ? VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST : VK_PRIMITIVE_TOPOLOGY_POINT_LIST};
  const VkPipelineViewportStateCreateInfo viewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
      .rasterizerDiscardEnable = !shades_pixels,
      .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkStencilOpState count{
      .passOp = VK_STENCIL_OP_INCREMENT_AND_CLAMP, .compareOp = VK_COMPARE_OP_ALWAYS, .writeMask = 0xff};
  const VkPipelineDepthStencilStateCreateInfo depth{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
      .depthTestEnable = true,
      .depthWriteEnable = true,
      .depthCompareOp = VK_COMPARE_OP_ALWAYS,
      .stencilTestEnable = true,
      .front = count,
      .back = count};
  const std::vector<VkPipelineColorBlendAttachmentState> unblended(target_count, {.colorWriteMask = 0xf});
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = target_count,
      .pAttachments = unblended.data()};
  const VkDynamicState varying[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR,
                                    VK_DYNAMIC_STATE_FRONT_FACE};
  const VkPipelineDynamicStateCreateInfo dynamic{VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                 nullptr, 0, uint32_t(std::size(varying)), varying};
  const VkFormat depth_format = shades_pixels ? depth_stencil_format : VK_FORMAT_UNDEFINED;
  const VkPipelineRenderingCreateInfo rendering{VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                nullptr,
                                                0,
                                                target_count,
                                                description.targets.data(),
                                                depth_format,
                                                depth_format};

  const VkGraphicsPipelineCreateInfo info{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          &rendering,
                                          0,
                                          uint32_t(stages.size()),
                                          stages.data(),
                                          &input,
                                          &assembly,
                                          nullptr,
                                          &viewport,
                                          &raster,
                                          &samples,
                                          &depth,
                                          &blend,
                                          &dynamic,
                                          layout};
  VkPipeline pipeline = nullptr;
  check(vkCreateGraphicsPipelines(device().handle, nullptr, 1, &info, nullptr, &pipeline));
  return pipeline;
}

/// Words that are equal exactly when two descriptions are.
Words fingerprint(const PipelineDescription& description) {
  Words words = description.module;
  const auto add = [&](spirv::WordList fields) { spirv::append(words, spv::OpNop, fields); };
  words.append_range(description.feeder);
  for (const auto& [id, bits, size] : description.specializations)
    add({0, id, uint32_t(bits), uint32_t(bits >> 32), size});
  for (uint32_t set = 0; set < description.layouts.size(); ++set)
    for (const auto& binding : description.layouts[set])
      add({1, set, binding.binding, binding.descriptorCount});
  for (const auto& attribute : description.attributes) add({2, attribute.location, attribute.format});
  return words;
}

}  // namespace

Pipeline::Pipeline(const PipelineDescription& description) : layout(objects, description.layouts) {
  std::vector<VkSpecializationMapEntry> entries;
  std::vector<uint64_t> values;
  for (const exec::Specialization& constant : description.specializations) {
    entries.push_back({constant.id, uint32_t(values.size() * 8), constant.size});
    values.push_back(constant.bits);
  }
  const VkSpecializationInfo specialization{uint32_t(entries.size()), entries.data(), values.size() * 8,
                                            values.data()};
  const auto judged = [&](VkShaderStageFlagBits stage) {
    return shader_stage(objects, stage, description.module, &specialization);
  };

  if (description.stage == Stage::compute) {
    const VkComputePipelineCreateInfo info{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, nullptr, 0,
                                           judged(VK_SHADER_STAGE_COMPUTE_BIT), layout.handle};
    check(vkCreateComputePipelines(device().handle, nullptr, 1, &info, nullptr, &handle));
  } else if (description.stage == Stage::vertex) {
    handle = graphics_pipeline(description, layout.handle, {{judged(VK_SHADER_STAGE_VERTEX_BIT)}});
  } else {
    const auto feeder = shader_stage(objects, VK_SHADER_STAGE_VERTEX_BIT, description.feeder, nullptr);
    handle = graphics_pipeline(description, layout.handle, {{feeder, judged(VK_SHADER_STAGE_FRAGMENT_BIT)}});
  }
  objects.adopt(handle, vkDestroyPipeline);
}

const Pipeline& pipeline_for(const PipelineDescription& description) {
  // Never destroyed, since the driver may be unloaded first when the program ends.
  static Words last_words;
  static auto& last = *new std::unique_ptr<Pipeline>;
  if (Words words = fingerprint(description); words != last_words) {
    last = std::make_unique<Pipeline>(description);
    last_words = std::move(words);
  }
  return *last;
}

}  // namespace mezzo::test::lavapipe
