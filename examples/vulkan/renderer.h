// Draws one triangle with Vulkan 1.3, with no window.
#pragma once

#include <cstdint>
#include <vector>

using Spirv = std::vector<uint32_t>;

/// A square of RGBA bytes, row by row. Throws a std::runtime_error when Vulkan fails.
std::vector<uint8_t> draw_triangle(const Spirv& vertex, const Spirv& fragment, uint32_t side);
