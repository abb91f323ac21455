#include "test/judges/lavapipe/device.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <tuple>

#include "ir/exec/job.h"
#include "test/support/files.h"

// Mesa 25's lavapipe leaks a little, which LeakSanitizer would count against the tests.
extern "C" const char* __lsan_default_suppressions() { return "leak:libvulkan_lvp"; }  // NOLINT

namespace mezzo::test::lavapipe {
namespace {

using Cause = exec::ExecutionError::Cause;

const char* chosen_manifest() { return std::getenv("MEZZO_VULKAN_ICD"); }

bool select_driver() {
  std::string manifests;
  try {
    for (const std::string& path : files_under("/usr/share/vulkan/icd.d", {".json"}))
      if (path.contains("/lvp_icd")) manifests += path + ":";
  } catch (const std::runtime_error&) {
    return false;
  }
  if (chosen_manifest()) manifests = chosen_manifest();
  setenv("VK_ICD_FILENAMES", manifests.c_str(), 1);
  // The jobs are tiny, so threads and LLVM's optimizer only cost time. The rest turns off shortcuts in
  // sampling.
  setenv("LP_NUM_THREADS", "0", 0);
  setenv("GALLIVM_PERF", "nopt,no_aos_sampling,no_rho_approx", 0);
  setenv("MESA_SHADER_CACHE_DIR", build_path("lavapipe-cache").c_str(), 0);
  return !manifests.empty();
}

VkPhysicalDevice find_physical_device() {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application};
  VkInstance instance = nullptr;
  if (!select_driver() || vkCreateInstance(&info, nullptr, &instance) != VK_SUCCESS) return nullptr;
  uint32_t count = 1;
  VkPhysicalDevice physical = nullptr;
  vkEnumeratePhysicalDevices(instance, &count, &physical);
  return physical;
}

VkDevice open_with_all_features(VkPhysicalDevice physical) {
  VkPhysicalDeviceShaderAtomicFloatFeaturesEXT atomics{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT};
  VkPhysicalDeviceTransformFeedbackFeaturesEXT feedback{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_FEATURES_EXT, &atomics};
  VkPhysicalDeviceRobustness2FeaturesEXT robustness{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT, &feedback};
  VkPhysicalDeviceVulkan13Features features_1_3{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                                &robustness};
  VkPhysicalDeviceVulkan12Features features_1_2{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                                &features_1_3};
  VkPhysicalDeviceVulkan11Features features_1_1{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                                                &features_1_2};
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &features_1_1};
  vkGetPhysicalDeviceFeatures2(physical, &features);

  uint32_t count = 0;
  check(vkEnumerateDeviceExtensionProperties(physical, nullptr, &count, nullptr));
  std::vector<VkExtensionProperties> offered(count);
  check(vkEnumerateDeviceExtensionProperties(physical, nullptr, &count, offered.data()));
  std::vector extensions{"VK_EXT_transform_feedback", "VK_EXT_robustness2", "VK_EXT_shader_atomic_float",
                         "VK_EXT_shader_stencil_export", "VK_EXT_shader_viewport_index_layer"};
  std::erase_if(extensions, [&](std::string_view name) {
    return !std::ranges::contains(offered, name, &VkExtensionProperties::extensionName);
  });
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = uint32_t(extensions.size()),
                                .ppEnabledExtensionNames = extensions.data()};
  VkDevice handle = nullptr;
  check(vkCreateDevice(physical, &info, nullptr, &handle));
  return handle;
}

Device open_device() {
  Device opened{find_physical_device()};
  // Skipping a judge that was asked for by name would pass a run that judged nothing.
  if (!opened.physical && chosen_manifest())
    throw std::runtime_error(std::string("MEZZO_VULKAN_ICD: cannot load ") + chosen_manifest());
  if (!opened.physical) return opened;
  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(opened.physical, &properties);
  opened.is_software = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
  opened.handle = open_with_all_features(opened.physical);
  vkGetDeviceQueue(opened.handle, 0, 0, &opened.queue);
  const VkCommandPoolCreateInfo pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
  check(vkCreateCommandPool(opened.handle, &pool, nullptr, &opened.pool));
  return opened;
}

uint32_t memory_type(uint32_t allowed, VkMemoryPropertyFlags wanted) {
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(device().physical, &memory);
  for (uint32_t type = 0; type < memory.memoryTypeCount; ++type)
    if ((allowed >> type & 1) && (memory.memoryTypes[type].propertyFlags & wanted) == wanted) return type;
  unsupported("without this kind of memory");
}

}  // namespace

void unsupported(const std::string& what) {
  throw exec::ExecutionError(Cause::unsupported, "lavapipe cannot run " + what);
}

void check(VkResult result) {
  if (result != VK_SUCCESS)
    throw exec::ExecutionError(Cause::fault, "the driver returned error " + std::to_string(result));
}

const Device& device() {
  static const Device opened = open_device();
  return opened;
}

Objects::~Objects() {
  for (; !cleanups_.empty(); cleanups_.pop_back()) cleanups_.back()();
}

VkDeviceMemory Objects::memory(const VkMemoryRequirements& needs, VkMemoryPropertyFlags properties) {
  const VkMemoryAllocateFlagsInfo flags{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                        .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  return make(vkAllocateMemory, vkFreeMemory,
              VkMemoryAllocateInfo{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs.size,
                                   memory_type(needs.memoryTypeBits, properties)});
}

std::pair<VkDeviceMemory, uint8_t*> Objects::host_memory(const VkMemoryRequirements& needs) {
  const VkDeviceMemory made =
      memory(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  void* mapped = nullptr;
  check(vkMapMemory(device().handle, made, 0, needs.size, 0, &mapped));
  std::memset(mapped, 0, needs.size);
  return {made, static_cast<uint8_t*>(mapped)};
}

MappedBuffer Objects::buffer(size_t size) {
  constexpr VkBufferUsageFlags any_use =
      VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
      VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
      VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
      VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
      VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  const VkBufferCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = std::max<size_t>(size, 1), .usage = any_use};
  const VkBuffer handle = make(vkCreateBuffer, vkDestroyBuffer, info);
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device().handle, handle, &needs);
  const auto [allocation, bytes] = host_memory(needs);
  check(vkBindBufferMemory(device().handle, handle, allocation, 0));
  return {handle, {bytes, size}};
}

MappedBuffer Objects::buffer_holding(std::span<const std::byte> contents) {
  const MappedBuffer made = buffer(contents.size());
  if (!contents.empty()) std::memcpy(made.bytes.data(), contents.data(), contents.size());
  return made;
}

void submit(const std::function<void(VkCommandBuffer)>& record) {
  const VkCommandBufferAllocateInfo allocation{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                               .commandPool = device().pool,
                                               .commandBufferCount = 1};
  VkCommandBuffer commands = nullptr;
  check(vkAllocateCommandBuffers(device().handle, &allocation, &commands));
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(vkBeginCommandBuffer(commands, &begin));
  record(commands);
  const VkMemoryBarrier to_all{
      VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
      VK_ACCESS_HOST_READ_BIT | VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_HOST_BIT | VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &to_all, 0,
                       nullptr, 0, nullptr);
  check(vkEndCommandBuffer(commands));
  const VkSubmitInfo work{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  check(vkQueueSubmit(device().queue, 1, &work, nullptr));
  check(vkQueueWaitIdle(device().queue));
  vkFreeCommandBuffers(device().handle, device().pool, 1, &commands);
}

}  // namespace mezzo::test::lavapipe
