#include "test/judges/spirv_tools.h"

#include <spirv-tools/libspirv.hpp>
#include <stdexcept>

namespace mezzo::test {
namespace {

/// SPIRV-Tools for one environment, with its messages collected.
struct Tools : spvtools::SpirvTools {
  static constexpr spv_target_env environments[] = {
      SPV_ENV_VULKAN_1_0, SPV_ENV_VULKAN_1_1, SPV_ENV_VULKAN_1_2, SPV_ENV_VULKAN_1_3, SPV_ENV_OPENGL_4_5};

  explicit Tools(spv_target_env env) : SpirvTools(env) {
    SetMessageConsumer([this](spv_message_level_t, const char*, const spv_position_t&, const char* message) {
      messages += message;
      messages += '\n';
    });
  }

  std::string messages;
};

}  // namespace

std::string validation_errors(std::span<const uint32_t> module, TargetEnv env, bool scalar_layout) {
  // VK_KHR_spirv_1_4 lets Vulkan 1.1 take SPIR-V 1.4.
  const bool is_extended = env == TargetEnv::vulkan1_1 && module.size() > 1 && module[1] == 0x10400;
  Tools tools(is_extended ? SPV_ENV_VULKAN_1_1_SPIRV_1_4 : Tools::environments[size_t(env)]);
  spvtools::ValidatorOptions options;
  options.SetScalarBlockLayout(scalar_layout);
  options.SetWorkgroupScalarBlockLayout(scalar_layout);
  return tools.Validate(module.data(), module.size(), options) ? "" : "invalid: " + tools.messages;
}

std::vector<uint32_t> assemble_spirv(const std::string& text, TargetEnv env) {
  Tools tools(Tools::environments[size_t(env)]);
  std::vector<uint32_t> module;
  if (!tools.Assemble(text, &module)) throw std::runtime_error(tools.messages);
  return module;
}

}  // namespace mezzo::test
