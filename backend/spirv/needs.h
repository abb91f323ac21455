// What a module asks of the device that runs it.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "ir/shader.h"

namespace mezzo::spirv {

/// Each list is sorted. The names of extensions point into the module.
struct Needs {
  std::vector<std::string_view> capabilities;
  std::vector<std::string_view> extensions;
  /// As Vulkan spells them: members of its feature structs, subgroup feature bits, and device extensions that
  /// have no feature struct.
  std::vector<std::string_view> device_features;
};

/// `shader` is as `compile` left it when it returned `module`.
Needs find_needs(const ir::Shader& shader, std::span<const uint32_t> module);

}  // namespace mezzo::spirv
