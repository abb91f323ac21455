// The three kinds of run. A vertex module's outputs are read through transform feedback; a fragment module
// gets a vertex shader that passes the job's varyings through, and draws into 32-bit targets.

#include <fmt/format.h>

#include <bit>

#include "backend/spirv/binary/writer.h"
#include "test/judges/lavapipe.h"
#include "test/judges/lavapipe/outputs.h"
#include "test/judges/lavapipe/pipeline.h"

namespace mezzo::test {
namespace lavapipe {
namespace {

using exec::OutputKind;
using exec::Words4;

/// Lavapipe stops the process on a capability that it does not know, so these are refused beforehand.
void refuse_missing_features(const ModuleView& module) {
  using enum spv::Capability;
  constexpr spv::Capability missing[] = {CapabilitySparseResidency,
                                         CapabilityMinLod,
                                         CapabilityRuntimeDescriptorArray,
                                         CapabilityShaderNonUniform,
                                         CapabilitySampledImageArrayNonUniformIndexing,
                                         CapabilityUniformBufferArrayNonUniformIndexing,
                                         CapabilityStorageBufferArrayNonUniformIndexing,
                                         CapabilityRayQueryKHR,
                                         CapabilityRayTracingKHR,
                                         CapabilityFragmentBarycentricKHR,
                                         CapabilityFragmentShadingRateKHR,
                                         CapabilityFragmentDensityEXT,
                                         CapabilityFragmentFullyCoveredEXT,
                                         CapabilityStorageInputOutput16,
                                         CapabilityInt64ImageEXT,
                                         CapabilityGroupNonUniformClustered,
                                         CapabilityFragmentShaderPixelInterlockEXT,
                                         CapabilityFragmentShaderSampleInterlockEXT,
                                         CapabilityWorkgroupMemoryExplicitLayoutKHR};
  for (const WordSpan declared : module.all(spv::OpCapability))
    if (std::ranges::contains(missing, declared[1]))
      unsupported(
          fmt::format("the capability {}", spirv::grammar::capability(spv::Capability(declared[1])).name()));
}

/// Copies attribute 0 to the position and attribute n + 1 to varying n.
Words feeder_shader(const std::vector<exec::Varying>& varyings) {
  using spirv::append;
  spirv::ModuleWriter module(spirv::version_1(0));
  const Id main = module.new_id(), nothing = module.type(spv::OpTypeVoid);
  append(module.functions, spv::OpFunction, {nothing, main, 0, module.type(spv::OpTypeFunction, {nothing})});
  append(module.functions, spv::OpLabel, {module.new_id()});

  Words interface;
  const auto copy = [&](exec::NumberKind kind, spv::Decoration place, uint32_t number) {
    const Id scalar = kind == exec::NumberKind::real
                          ? module.type(spv::OpTypeFloat, {32})
                          : module.type(spv::OpTypeInt, {32, kind == exec::NumberKind::sint});
    const Id vector = module.type(spv::OpTypeVector, {scalar, 4});
    const Id input = module.new_id(), output = module.new_id(), value = module.new_id();
    for (const auto& [id, storage] :
         {std::pair{input, spv::StorageClassInput}, {output, spv::StorageClassOutput}})
      append(module.globals, spv::OpVariable,
             {module.type(spv::OpTypePointer, {storage, vector}), id, storage});
    module.decorate(input, spv::DecorationLocation, {uint32_t(interface.size() / 2)});
    module.decorate(output, place, {number});
    append(module.functions, spv::OpLoad, {vector, value, input});
    append(module.functions, spv::OpStore, {output, value});
    interface.insert(interface.end(), {input, output});
  };
  copy(exec::NumberKind::real, spv::DecorationBuiltIn, spv::BuiltInPosition);
  for (const exec::Varying& varying : varyings) copy(varying.kind, spv::DecorationLocation, varying.location);

  append(module.functions, spv::OpReturn, {});
  append(module.functions, spv::OpFunctionEnd, {});
  append(module.preamble, spv::OpMemoryModel, {spv::AddressingModelLogical, spv::MemoryModelGLSL450});
  spirv::append_with_string(module.preamble, spv::OpEntryPoint, {spv::ExecutionModelVertex, main}, "main",
                            interface);
  return module.finish();
}

class Run {
 public:
  Run(WordSpan words, const exec::Job& job)
      : job_(job),
        module_(words),
        bindings_(module_, job.resources),
        description_{job.stage, {words.begin(), words.end()}, {}, job.specializations, bindings_.layouts()} {}

  exec::Result finish() {
    switch (job_.stage) {
      case Stage::compute: dispatch(); break;
      case Stage::vertex: draw_vertices(); break;
      case Stage::fragment: draw_fragments(); break;
      default: unsupported("this stage on its own");
    }
    result_.resources = bindings_.read_back();
    return std::move(result_);
  }

 private:
  void submit_with_pipeline(VkPipelineBindPoint point, const std::function<void(VkCommandBuffer)>& record) {
    const Pipeline& pipeline = pipeline_for(description_);
    submit([&](VkCommandBuffer commands) {
      vkCmdBindPipeline(commands, point, pipeline.handle);
      bindings_.bind(commands, point, pipeline.layout);
      record(commands);
    });
  }

  void dispatch() {
    const auto& groups = job_.dispatch.groups;
    submit_with_pipeline(VK_PIPELINE_BIND_POINT_COMPUTE, [&](VkCommandBuffer commands) {
      vkCmdDispatch(commands, groups[0], groups[1], groups[2]);
    });
  }

  void add_attribute(uint32_t location, exec::NumberKind kind) {
    if (location >= 32) unsupported("more than 32 attributes");
    description_.attributes.push_back(
        {location, 0, vulkan_format({kind}), uint32_t(description_.attributes.size() * sizeof(Words4))});
  }

  /// The viewport is twice the size of the area, so that the job's triangle needs no clipping.
  void render(const VkRenderingInfo& rendering, const std::vector<Words4>& vertices,
              const std::function<void(VkCommandBuffer)>& draw) {
    const VkBuffer buffer = objects_.buffer_holding(std::as_bytes(std::span(vertices))).handle;
    const VkDeviceSize start = 0;
    const VkExtent2D area = rendering.renderArea.extent;
    const VkViewport viewport{0, 0, float(2 * area.width), float(2 * area.height), 0, 1};
    submit_with_pipeline(VK_PIPELINE_BIND_POINT_GRAPHICS, [&](VkCommandBuffer commands) {
      vkCmdBeginRendering(commands, &rendering);
      vkCmdSetViewport(commands, 0, 1, &viewport);
      vkCmdSetScissor(commands, 0, 1, &rendering.renderArea);
      vkCmdSetFrontFace(
          commands, job_.fragments.front_facing ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE);
      vkCmdBindVertexBuffers(commands, 0, 1, &buffer, &start);
      draw(commands);
      vkCmdEndRendering(commands);
    });
  }

  void report(const OutputWord& word, uint32_t invocation, uint32_t value) {
    exec::Output& output = result_.add_output(word.kind, word.location, job_.invocation_count());
    output.values[invocation][word.component] = value;
    output.written[invocation] |= 1 << word.component;
  }

  template <class Function>
  static Function extension(const char* name) {
    return reinterpret_cast<Function>(vkGetDeviceProcAddr(device().handle, name));
  }

  void draw_vertices() {
    const exec::VertexDraw& draw = job_.vertices;
    const DeclaredOutputs outputs(module_);
    description_.module = with_capture(module_, outputs);
    for (const exec::Attribute& attribute : draw.attributes)
      add_attribute(attribute.location, attribute.kind);
    std::vector<Words4> vertices;
    for (uint32_t vertex = 0; vertex < draw.count; ++vertex)
      for (const exec::Attribute& attribute : draw.attributes)
        vertices.push_back(attribute.values.at(vertex));

    const MappedBuffer records = objects_.buffer(size_t(draw.count) * outputs.record_bytes);
    const VkDeviceSize start = 0, size = records.bytes.size();
    render({.sType = VK_STRUCTURE_TYPE_RENDERING_INFO, .renderArea = {{}, {1, 1}}, .layerCount = 1}, vertices,
           [&](VkCommandBuffer commands) {
             extension<PFN_vkCmdBindTransformFeedbackBuffersEXT>("vkCmdBindTransformFeedbackBuffersEXT")(
                 commands, 0, 1, &records.handle, &start, &size);
             extension<PFN_vkCmdBeginTransformFeedbackEXT>("vkCmdBeginTransformFeedbackEXT")(
                 commands, 0, 0, nullptr, nullptr);
             vkCmdDraw(commands, draw.count, 1, 0, draw.instance);
             extension<PFN_vkCmdEndTransformFeedbackEXT>("vkCmdEndTransformFeedbackEXT")(commands, 0, 0,
                                                                                         nullptr, nullptr);
           });

    for (uint32_t vertex = 0; vertex < draw.count; ++vertex)
      for (const OutputWord& word : outputs.words) {
        uint32_t value;
        std::memcpy(&value, &records.bytes[vertex * outputs.record_bytes + word.offset], 4);
        report(word, vertex, value);
      }
  }

  std::vector<Words4> triangle() {
    const exec::FragmentDraw& draw = job_.fragments;
    add_attribute(0, exec::NumberKind::real);
    for (const exec::Varying& varying : draw.varyings)
      add_attribute(uint32_t(description_.attributes.size()), varying.kind);
    std::vector<Words4> vertices;
    for (size_t corner = 0; corner < 3; ++corner) {
      const float w = draw.clip_w[corner];
      vertices.push_back(std::bit_cast<Words4>(
          std::array{corner == 1 ? w : -w, corner == 2 ? w : -w, draw.depth[corner] * w, w}));
      for (const exec::Varying& varying : draw.varyings) vertices.push_back(varying.corners[corner]);
    }
    return vertices;
  }

  static VkRenderingAttachmentInfo attachment(const DeviceImage& image) {
    return {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
            .imageView = image.view,
            .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
  }

  void draw_fragments() {
    const exec::Extent extent{job_.fragments.width, job_.fragments.height};
    const DeclaredOutputs outputs(module_);
    description_.feeder = feeder_shader(job_.fragments.varyings);
    for (const OutputWord& word : outputs.words) {
      if (word.kind != OutputKind::location) continue;
      if (word.location >= 8) unsupported("more than 8 colour outputs");
      if (word.location >= description_.targets.size())
        description_.targets.resize(word.location + 1, vulkan_format({}));
      description_.targets[word.location] = vulkan_format({word.number});
    }

    std::vector<DeviceImage> targets;
    std::vector<VkRenderingAttachmentInfo> colours;
    for (const VkFormat format : description_.targets)
      colours.push_back(attachment(targets.emplace_back(objects_, extent, format)));
    const VkRenderingAttachmentInfo depth =
        attachment(targets.emplace_back(objects_, extent, depth_stencil_format));
    const VkRenderingInfo rendering{VK_STRUCTURE_TYPE_RENDERING_INFO,
                                    nullptr,
                                    0,
                                    {{}, {extent.width, extent.height}},
                                    1,
                                    0,
                                    uint32_t(colours.size()),
                                    colours.data(),
                                    &depth,
                                    &depth};
    render(rendering, triangle(), [](VkCommandBuffer commands) { vkCmdDraw(commands, 3, 1, 0, 0); });

    std::vector<std::vector<Words4>> drawn;
    for (const DeviceImage& target : targets) drawn.push_back(target.texels());
    for (const Words4& depth_stencil : drawn.back()) result_.discarded.push_back(depth_stencil[1] == 0);
    for (const OutputWord& word : outputs.words) {
      const auto& texels = word.kind == OutputKind::location ? drawn[word.location] : drawn.back();
      for (uint32_t pixel = 0; pixel < texels.size(); ++pixel)
        report(word, pixel, texels[pixel][word.component]);
    }
  }

  const exec::Job& job_;
  ModuleView module_;
  Objects objects_;
  Bindings bindings_;
  PipelineDescription description_;
  exec::Result result_;
};

}  // namespace
}  // namespace lavapipe

bool lavapipe_available() {
  static const bool available = [] {
    if (!lavapipe::device().handle) fmt::print("SKIPPED: lavapipe is not installed\n");
    return lavapipe::device().handle != nullptr;
  }();
  return available;
}

exec::Result run_on_lavapipe(std::span<const uint32_t> module, const exec::Job& job) {
  if (!lavapipe::device().handle) lavapipe::unsupported("anything: it is not installed");
  lavapipe::refuse_missing_features(ModuleView(module));
  return lavapipe::Run(module, job).finish();
}

}  // namespace mezzo::test
