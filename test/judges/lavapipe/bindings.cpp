#include "test/judges/lavapipe/bindings.h"

#include <fmt/format.h>

namespace mezzo::test::lavapipe {
namespace {

constexpr uint32_t push_constant_bytes = 128, max_sets = 8;

VkDescriptorType descriptor_type(const ModuleView& module, Id type, spv::StorageClass storage) {
  const WordSpan words = module.definition(type);
  switch (module.opcode(type)) {
    case spv::OpTypeSampler: return VK_DESCRIPTOR_TYPE_SAMPLER;
    case spv::OpTypeSampledImage:
      if (module.definition(words[2])[3] == spv::DimBuffer) return VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
      return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    case spv::OpTypeImage:
      if (words[3] == spv::DimSubpassData) return VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
      if (words[3] == spv::DimBuffer)
        return words[7] == 1 ? VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER
                             : VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
      return words[7] == 1 ? VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE : VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    case spv::OpTypeStruct:
      if (storage == spv::StorageClassStorageBuffer || module.decoration({type}, spv::DecorationBufferBlock))
        return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
      return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    default: unsupported("this kind of descriptor");
  }
}

exec::ImageUse image_use(VkDescriptorType type) {
  if (type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT) return exec::ImageUse::input_attachment;
  const bool stores =
      type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE || type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
  return stores ? exec::ImageUse::storage : exec::ImageUse::sampled;
}

/// Past these, lavapipe writes beyond its own arrays.
size_t descriptor_limit(VkDescriptorType type) { return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER ? 15 : 32; }

}  // namespace

PipelineLayout::PipelineLayout(Objects& objects, const SetLayouts& layouts) {
  for (const auto& bindings : layouts) {
    const VkDescriptorSetLayoutCreateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr,
                                               0, uint32_t(bindings.size()), bindings.data()};
    sets.push_back(objects.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout, info));
  }
  const VkPushConstantRange range{VK_SHADER_STAGE_ALL, 0, push_constant_bytes};
  const VkPipelineLayoutCreateInfo info{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        nullptr,
                                        0,
                                        uint32_t(sets.size()),
                                        sets.data(),
                                        1,
                                        &range};
  handle = objects.make(vkCreatePipelineLayout, vkDestroyPipelineLayout, info);
}

Bindings::Bindings(const ModuleView& module, const exec::Resources& resources) : resources_(resources) {
  if (resources.push_constants.size() > push_constant_bytes)
    unsupported("more than 128 bytes of push constants");
  upload_buffers();
  for (const WordSpan variable : module.all(spv::OpVariable))
    if (module.is_used({variable[2]}) && module.decoration({variable[2]}, spv::DecorationBinding))
      add_binding(module, variable[2]);
}

void Bindings::upload_buffers() {
  for (const exec::Buffer& buffer : resources_.buffers) {
    buffers_.push_back(objects_.buffer_holding(std::as_bytes(std::span(buffer.bytes))));
    const VkBufferDeviceAddressInfo info{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr,
                                         buffers_.back().handle};
    addresses_.push_back(vkGetBufferDeviceAddress(device().handle, &info));
  }
  for (const MappedBuffer& buffer : buffers_) relocate(buffer.bytes, true);
}

void Bindings::relocate(std::span<uint8_t> bytes, bool to_device) const {
  for (size_t index = 0; index < buffers_.size(); ++index) {
    uint64_t from = resources_.buffers[index].address, to = addresses_[index];
    if (from == 0) continue;
    if (!to_device) std::swap(from, to);
    for (size_t offset = 0; offset + 8 <= bytes.size(); offset += 8) {
      uint64_t value;
      std::memcpy(&value, &bytes[offset], 8);
      if (value - from <= buffers_[index].bytes.size()) value += to - from;
      std::memcpy(&bytes[offset], &value, 8);
    }
  }
}

void Bindings::add_binding(const ModuleView& module, Id variable) {
  exec::Slot slot{module.decoration({variable}, spv::DecorationDescriptorSet).value_or(0),
                  module.decoration({variable}, spv::DecorationBinding).value_or(0)};
  if (slot.set >= max_sets) unsupported("more than 8 descriptor sets");
  if (layouts_.size() <= slot.set) layouts_.resize(slot.set + 1);
  for (const VkDescriptorSetLayoutBinding& known : layouts_[slot.set])
    if (known.binding == slot.binding) return;

  Id element = module.pointee(variable);
  while (module.opcode(element) == spv::OpTypeArray) element = module.definition(element)[2];
  const VkDescriptorType type =
      descriptor_type(module, element, spv::StorageClass(module.definition(variable)[3]));
  while (add_descriptor(slot, type)) ++slot.element;
  if (slot.element == 0)
    throw exec::ExecutionError(exec::ExecutionError::Cause::fault,
                               fmt::format("nothing is bound at set {}, binding {}", slot.set, slot.binding));
  if (size_t(std::ranges::count(descriptors_, type, &Descriptor::type)) > descriptor_limit(type))
    unsupported("so many descriptors");
  layouts_[slot.set].push_back({slot.binding, type, slot.element, VK_SHADER_STAGE_ALL});
}

bool Bindings::add_descriptor(exec::Slot slot, VkDescriptorType type) {
  Descriptor descriptor{slot, type};
  const bool is_buffer =
      type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  if (is_buffer) {
    const exec::Buffer* buffer = resources_.buffer(slot);
    if (!buffer) return false;
    descriptor.buffer = {buffers_[buffer - resources_.buffers.data()].handle, 0, VK_WHOLE_SIZE};
  }
  if (type == VK_DESCRIPTOR_TYPE_SAMPLER || type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER) {
    const exec::Sampler* sampler = resources_.sampler(slot);
    if (!sampler && type == VK_DESCRIPTOR_TYPE_SAMPLER) return false;
    descriptor.image.sampler = make_sampler(objects_, sampler ? *sampler : exec::Sampler{});
  }
  if (!is_buffer && type != VK_DESCRIPTOR_TYPE_SAMPLER) {
    const exec::Image* image = resources_.image(slot);
    if (!image) return false;
    const DeviceImage& made = images_.try_emplace(image, objects_, *image, image_use(type)).first->second;
    descriptor.image.imageView = made.view;
    descriptor.image.imageLayout = VK_IMAGE_LAYOUT_GENERAL;
    descriptor.texel_buffer = made.buffer_view;
  }
  descriptors_.push_back(descriptor);
  return true;
}

void Bindings::bind(VkCommandBuffer commands, VkPipelineBindPoint point, const PipelineLayout& layout) {
  std::vector<uint8_t> constants = resources_.push_constants;
  constants.resize(push_constant_bytes);
  relocate(constants, true);
  vkCmdPushConstants(commands, layout.handle, VK_SHADER_STAGE_ALL, 0, push_constant_bytes, constants.data());
  if (descriptors_.empty()) return;

  std::vector<VkDescriptorPoolSize> sizes;
  for (const Descriptor& descriptor : descriptors_) sizes.push_back({descriptor.type, 1});
  const uint32_t set_count = uint32_t(layout.sets.size());
  const VkDescriptorPoolCreateInfo pool{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                        nullptr,
                                        0,
                                        set_count,
                                        uint32_t(sizes.size()),
                                        sizes.data()};
  const VkDescriptorSetAllocateInfo allocation{
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
      objects_.make(vkCreateDescriptorPool, vkDestroyDescriptorPool, pool), set_count, layout.sets.data()};
  std::vector<VkDescriptorSet> sets(set_count);
  check(vkAllocateDescriptorSets(device().handle, &allocation, sets.data()));
  for (const auto& [slot, type, buffer, image, texel_buffer] : descriptors_) {
    const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     nullptr,
                                     sets[slot.set],
                                     slot.binding,
                                     slot.element,
                                     1,
                                     type,
                                     &image,
                                     &buffer,
                                     &texel_buffer};
    vkUpdateDescriptorSets(device().handle, 1, &write, 0, nullptr);
  }
  vkCmdBindDescriptorSets(commands, point, layout.handle, 0, set_count, sets.data(), 0, nullptr);
}

exec::Resources Bindings::read_back() const {
  exec::Resources after = resources_;
  for (size_t index = 0; index < buffers_.size(); ++index) {
    after.buffers[index].bytes.assign(buffers_[index].bytes.begin(), buffers_[index].bytes.end());
    relocate(after.buffers[index].bytes, false);
  }
  for (exec::BoundImage& bound : after.images) {
    const auto made = images_.find(resources_.image(bound.slot));
    if (made != images_.end() && bound.use == exec::ImageUse::storage)
      bound.image.texels = made->second.texels();
  }
  return after;
}

}  // namespace mezzo::test::lavapipe
