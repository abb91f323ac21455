// spirv-val and spirv-as, called in this process.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "ir/stage.h"

namespace mezzo::test {

/// What spirv-val objects to; empty for a valid module. Blocks must follow the standard layout rules of the
/// environment unless `scalar_layout` is set.
std::string validation_errors(std::span<const uint32_t> module, TargetEnv env = TargetEnv::vulkan1_0,
                              bool scalar_layout = false);

/// Assembles text as spirv-as does; throws its message on failure.
std::vector<uint32_t> assemble_spirv(const std::string& text, TargetEnv env = TargetEnv::vulkan1_0);

}  // namespace mezzo::test
