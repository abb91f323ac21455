// Images and samplers on the device. Texels travel through a buffer. Vulkan has no such copy for multisampled
// images, so those need lavapipe, which keeps them as plain rows in host memory.
#pragma once

#include "ir/exec/job.h"
#include "test/judges/lavapipe/device.h"

namespace mezzo::test::lavapipe {

VkFormat vulkan_format(exec::TexelFormat format);

class DeviceImage {
 public:
  /// Holds the texels of `image`, to be used as `use`.
  DeviceImage(Objects& objects, const exec::Image& image, exec::ImageUse use);
  /// A zeroed render target. A texel of one for depth and stencil is read as those two words.
  DeviceImage(Objects& objects, exec::Extent extent, VkFormat format);

  std::vector<exec::Words4> texels() const;

  VkImageView view = nullptr;
  VkBufferView buffer_view = nullptr;  ///< In place of `view` for a texel buffer.

 private:
  void create_image(Objects& objects, VkFormat format, VkImageUsageFlags usage);
  void create_texel_buffer(Objects& objects);
  std::vector<VkBufferImageCopy> copy_regions() const;
  void upload() const;
  void download() const;
  /// Where each texel lies in `memory_`, in the order of exec::Image.
  std::vector<uint8_t*> texel_addresses() const;

  exec::Image shape_;  // With the format as it is stored, and no texels.
  VkImage image_ = nullptr;
  VkImageAspectFlags aspect_ = VK_IMAGE_ASPECT_COLOR_BIT;
  std::span<uint8_t> memory_;
  VkBuffer staging_ = nullptr;  // Holds `memory_`, unless the device uses that in place.
};

VkSampler make_sampler(Objects& objects, const exec::Sampler& sampler);

}  // namespace mezzo::test::lavapipe
