// The resources of a job, copied to the device and gathered into descriptor sets.
#pragma once

#include <map>

#include "test/judges/lavapipe/images.h"
#include "test/judges/module_view.h"

namespace mezzo::test::lavapipe {

/// The bindings of each descriptor set.
using SetLayouts = std::vector<std::vector<VkDescriptorSetLayoutBinding>>;

struct PipelineLayout {
  PipelineLayout(Objects& objects, const SetLayouts& layouts);

  std::vector<VkDescriptorSetLayout> sets;
  VkPipelineLayout handle = nullptr;
};

class Bindings {
 public:
  /// Binds what the module uses, and throws when `resources` lack any of it.
  Bindings(const ModuleView& module, const exec::Resources& resources);

  const SetLayouts& layouts() const { return layouts_; }
  void bind(VkCommandBuffer commands, VkPipelineBindPoint point, const PipelineLayout& layout);
  /// The resources as the shader left them.
  exec::Resources read_back() const;

 private:
  struct Descriptor {
    exec::Slot slot;
    VkDescriptorType type;
    VkDescriptorBufferInfo buffer{};
    VkDescriptorImageInfo image{};
    VkBufferView texel_buffer = nullptr;
  };

  void upload_buffers();
  void add_binding(const ModuleView& module, Id variable);
  /// False when the job has nothing that fits in the slot.
  bool add_descriptor(exec::Slot slot, VkDescriptorType type);
  /// Rewrites pointers from the job's addresses to the device's, or back.
  void relocate(std::span<uint8_t> bytes, bool to_device) const;

  Objects objects_;
  const exec::Resources& resources_;
  std::vector<MappedBuffer> buffers_;  // In the order of the job's.
  std::vector<uint64_t> addresses_;
  std::map<const exec::Image*, DeviceImage> images_;
  std::vector<Descriptor> descriptors_;
  SetLayouts layouts_;
};

}  // namespace mezzo::test::lavapipe
