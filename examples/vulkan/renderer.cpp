#include "renderer.h"

#include <vulkan/vulkan.h>

#include <functional>
#include <stdexcept>
#include <string>

namespace {

constexpr VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
constexpr VkImageSubresourceRange whole_image = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

void check(VkResult result) {
  if (result < 0) throw std::runtime_error("a Vulkan call failed with VkResult " + std::to_string(result));
}

/// Undoes things in the reverse of the order in which they were done.
struct Cleanup {
  std::vector<std::function<void()>> steps;

  ~Cleanup() {
    for (; !steps.empty(); steps.pop_back()) steps.back()();
  }
};

class Renderer {
 public:
  explicit Renderer(uint32_t side) : area_{{0, 0}, {side, side}} {
    choose_device();
    create_device();
    create_target();
  }

  std::vector<uint8_t> draw(const Spirv& vertex, const Spirv& fragment) {
    const VkDeviceSize size = VkDeviceSize(4) * area_.extent.width * area_.extent.height;
    const VkBuffer buffer = create(vkCreateBuffer, vkDestroyBuffer,
                                   {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                    .size = size,
                                    .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT});
    VkMemoryRequirements needs{};
    vkGetBufferMemoryRequirements(device_, buffer, &needs);
    const VkDeviceMemory memory =
        allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    check(vkBindBufferMemory(device_, buffer, memory, 0));

    const VkPipeline pipeline = create_pipeline(vertex, fragment);
    const VkCommandBuffer commands = begin_commands();
    record_draw(commands, pipeline);
    record_copy(commands, buffer);
    submit_and_wait(commands);

    void* pixels = nullptr;
    check(vkMapMemory(device_, memory, 0, size, 0, &pixels));
    return {static_cast<uint8_t*>(pixels), static_cast<uint8_t*>(pixels) + size};
  }

 private:
  template <class Info, class Handle>
  Handle create(VkResult (*make)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& info) {
    Handle handle{};
    check(make(device_, &info, nullptr, &handle));
    cleanup_.steps.emplace_back([=, device = device_] { destroy(device, handle, nullptr); });
    return handle;
  }

  void choose_device() {
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                    .pApplicationInfo = &application};
    VkInstance instance{};
    check(vkCreateInstance(&info, nullptr, &instance));
    cleanup_.steps.emplace_back([=] { vkDestroyInstance(instance, nullptr); });

    VkPhysicalDevice devices[16];
    uint32_t count = std::size(devices);
    check(vkEnumeratePhysicalDevices(instance, &count, devices));
    for (uint32_t index = 0; index < count; ++index) {
      physical_ = devices[index];
      VkPhysicalDeviceProperties properties{};
      vkGetPhysicalDeviceProperties(physical_, &properties);
      VkQueueFamilyProperties families[16];
      uint32_t family_count = std::size(families);
      vkGetPhysicalDeviceQueueFamilyProperties(physical_, &family_count, families);
      for (family_ = 0; family_ < family_count; ++family_)
        if (properties.apiVersion >= VK_API_VERSION_1_3 &&
            families[family_].queueFlags & VK_QUEUE_GRAPHICS_BIT)
          return;
    }
    throw std::runtime_error("no device has Vulkan 1.3; install lavapipe (mesa-vulkan-drivers)");
  }

  void create_device() {
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                        .queueFamilyIndex = family_,
                                        .queueCount = 1,
                                        .pQueuePriorities = &priority};
    const VkPhysicalDeviceVulkan13Features features{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .dynamicRendering = VK_TRUE};
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = &features,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue};
    check(vkCreateDevice(physical_, &info, nullptr, &device_));
    cleanup_.steps.emplace_back([device = device_] { vkDestroyDevice(device, nullptr); });
  }

  VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags wanted) {
    VkPhysicalDeviceMemoryProperties memory{};
    vkGetPhysicalDeviceMemoryProperties(physical_, &memory);
    for (uint32_t type = 0; type < memory.memoryTypeCount; ++type)
      if (needs.memoryTypeBits >> type & 1 && (memory.memoryTypes[type].propertyFlags & wanted) == wanted)
        return create(vkAllocateMemory, vkFreeMemory,
                      {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                       .allocationSize = needs.size,
                       .memoryTypeIndex = type});
    throw std::runtime_error("the device has no suitable memory");
  }

  void create_target() {
    image_ = create(vkCreateImage, vkDestroyImage,
                    {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                     .imageType = VK_IMAGE_TYPE_2D,
                     .format = format,
                     .extent = {area_.extent.width, area_.extent.height, 1},
                     .mipLevels = 1,
                     .arrayLayers = 1,
                     .samples = VK_SAMPLE_COUNT_1_BIT,
                     .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT});
    VkMemoryRequirements needs{};
    vkGetImageMemoryRequirements(device_, image_, &needs);
    check(vkBindImageMemory(device_, image_, allocate(needs, 0), 0));
    view_ = create(vkCreateImageView, vkDestroyImageView,
                   {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                    .image = image_,
                    .viewType = VK_IMAGE_VIEW_TYPE_2D,
                    .format = format,
                    .subresourceRange = whole_image});
  }

  VkPipelineShaderStageCreateInfo create_stage(VkShaderStageFlagBits stage, const Spirv& code) {
    const VkShaderModule module = create(vkCreateShaderModule, vkDestroyShaderModule,
                                         {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                          .codeSize = code.size() * sizeof code[0],
                                          .pCode = code.data()});
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = stage,
            .module = module,
            .pName = "main"};
  }

  VkPipeline create_pipeline(const Spirv& vertex, const Spirv& fragment) {
    const VkPipelineShaderStageCreateInfo stages[] = {create_stage(VK_SHADER_STAGE_VERTEX_BIT, vertex),
                                                      create_stage(VK_SHADER_STAGE_FRAGMENT_BIT, fragment)};
    const VkPipelineRenderingCreateInfo rendering{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                  .colorAttachmentCount = 1,
                                                  .pColorAttachmentFormats = &format};
    const VkPipelineVertexInputStateCreateInfo input{
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkViewport viewport{0, 0, float(area_.extent.width), float(area_.extent.height), 0, 1};
    const VkPipelineViewportStateCreateInfo viewports{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .pViewports = &viewport,
        .scissorCount = 1,
        .pScissors = &area_};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineColorBlendAttachmentState unblended{.colorWriteMask = 0xf};
    const VkPipelineColorBlendStateCreateInfo blend{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &unblended};
    const VkGraphicsPipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &rendering,
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState = &input,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewports,
        .pRasterizationState = &raster,
        .pMultisampleState = &samples,
        .pColorBlendState = &blend,
        .layout = create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                         {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO})};
    VkPipeline pipeline{};
    check(vkCreateGraphicsPipelines(device_, nullptr, 1, &info, nullptr, &pipeline));
    cleanup_.steps.emplace_back([=, device = device_] { vkDestroyPipeline(device, pipeline, nullptr); });
    return pipeline;
  }

  VkCommandBuffer begin_commands() {
    const VkCommandPool pool =
        create(vkCreateCommandPool, vkDestroyCommandPool,
               {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = family_});
    const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = pool,
                                           .commandBufferCount = 1};
    VkCommandBuffer commands{};
    check(vkAllocateCommandBuffers(device_, &info, &commands));
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(vkBeginCommandBuffer(commands, &begin));
    return commands;
  }

  void change_layout(VkCommandBuffer commands, VkImageLayout from, VkImageLayout to) const {
    const VkImageMemoryBarrier barrier{
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = from,
        .newLayout = to,
        .image = image_,
        .subresourceRange = whole_image};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
                         0, nullptr, 0, nullptr, 1, &barrier);
  }

  void record_draw(VkCommandBuffer commands, VkPipeline pipeline) const {
    change_layout(commands, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    const VkRenderingAttachmentInfo target{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                           .imageView = view_,
                                           .imageLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                                           .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                           .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                           .clearValue = {.color = {{0, 0, 0, 1}}}};
    const VkRenderingInfo rendering{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                    .renderArea = area_,
                                    .layerCount = 1,
                                    .colorAttachmentCount = 1,
                                    .pColorAttachments = &target};
    vkCmdBeginRendering(commands, &rendering);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdEndRendering(commands);
  }

  void record_copy(VkCommandBuffer commands, VkBuffer buffer) const {
    change_layout(commands, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    const VkBufferImageCopy region{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                   .imageExtent = {area_.extent.width, area_.extent.height, 1}};
    vkCmdCopyImageToBuffer(commands, image_, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, buffer, 1, &region);
    const VkMemoryBarrier to_host{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_TRANSFER_WRITE_BIT,
                                  VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host,
                         0, nullptr, 0, nullptr);
  }

  void submit_and_wait(VkCommandBuffer commands) const {
    check(vkEndCommandBuffer(commands));
    VkQueue queue{};
    vkGetDeviceQueue(device_, family_, 0, &queue);
    const VkSubmitInfo submit{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    check(vkQueueSubmit(queue, 1, &submit, nullptr));
    check(vkQueueWaitIdle(queue));
  }

  const VkRect2D area_;
  VkPhysicalDevice physical_{};
  uint32_t family_ = 0;
  VkDevice device_{};
  VkImage image_{};
  VkImageView view_{};
  Cleanup cleanup_;
};

}  // namespace

std::vector<uint8_t> draw_triangle(const Spirv& vertex, const Spirv& fragment, uint32_t side) {
  return Renderer(side).draw(vertex, fragment);
}
