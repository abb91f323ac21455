// The one Vulkan device of a test program, and ownership of the objects made on it.
#pragma once

#include <vulkan/vulkan_core.h>

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace mezzo::test::lavapipe {

[[noreturn]] void unsupported(const std::string& what);
void check(VkResult result);

struct Device {
  VkPhysicalDevice physical = nullptr;
  VkDevice handle = nullptr;  ///< Null when lavapipe is not installed.
  VkQueue queue = nullptr;
  VkCommandPool pool = nullptr;
  bool is_software = false;
};

/// Opened on first use with every feature that it has, and kept until the program ends.
const Device& device();

struct MappedBuffer {
  VkBuffer handle = nullptr;
  std::span<uint8_t> bytes;
};

/// Destroys what was made through it, last first.
class Objects {
 public:
  Objects() = default;
  Objects(const Objects&) = delete;
  Objects& operator=(const Objects&) = delete;
  ~Objects();

  template <class Handle>
  using Destroy = void (*)(VkDevice, Handle, const VkAllocationCallbacks*);

  template <class Handle>
  Handle adopt(Handle handle, Destroy<Handle> destroy) {
    cleanups_.push_back([=] { destroy(device().handle, handle, nullptr); });
    return handle;
  }

  template <class Info, class Handle>
  Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
              Destroy<Handle> destroy, const Info& info) {
    Handle handle = nullptr;
    check(create(device().handle, &info, nullptr, &handle));
    return adopt(handle, destroy);
  }

  VkDeviceMemory memory(const VkMemoryRequirements& needs, VkMemoryPropertyFlags properties = 0);
  /// Zeroed memory that the host can read and write.
  std::pair<VkDeviceMemory, uint8_t*> host_memory(const VkMemoryRequirements& needs);
  /// A zeroed buffer that is fit for any use.
  MappedBuffer buffer(size_t size);
  MappedBuffer buffer_holding(std::span<const std::byte> contents);

 private:
  std::vector<std::function<void()>> cleanups_;
};

/// Records commands, runs them, and waits until the host and later commands can see what they wrote.
void submit(const std::function<void(VkCommandBuffer)>& record);

}  // namespace mezzo::test::lavapipe
