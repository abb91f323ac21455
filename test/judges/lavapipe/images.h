// Images and samplers on the device. Lavapipe keeps every image as plain rows in host memory and ignores
// image layouts, so texels are written and read in place, even those of multisampled and depth images.
#pragma once

#include "ir/exec/job.h"
#include "test/judges/lavapipe/device.h"

namespace mezzo::test::lavapipe {

VkFormat vulkan_format(exec::TexelFormat format);

class DeviceImage {
 public:
  /// Holds the texels of `image`, to be used as `use`.
  DeviceImage(Objects& objects, const exec::Image& image, exec::ImageUse use);
  /// A render target whose texels are read as `words` 32-bit words.
  DeviceImage(Objects& objects, exec::Extent extent, VkFormat format, uint8_t words);

  std::vector<exec::Words4> texels() const;

  VkImageView view = nullptr;
  VkBufferView buffer_view = nullptr;  ///< In place of `view` for a texel buffer.

 private:
  void create_image(Objects& objects, VkFormat format, VkImageUsageFlags usage);
  void create_texel_buffer(Objects& objects);
  /// Where each texel lies, in the order of exec::Image.
  std::vector<uint8_t*> texel_addresses() const;

  exec::Image shape_;  // With the format as it is stored, and no texels.
  VkImage image_ = nullptr;
  VkImageAspectFlags aspect_ = VK_IMAGE_ASPECT_COLOR_BIT;
  std::span<uint8_t> memory_;
};

VkSampler make_sampler(Objects& objects, const exec::Sampler& sampler);

}  // namespace mezzo::test::lavapipe
