// The text form of a SPIR-V module.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace mezzo::spirv {

/// Text that spirv-as assembles to the same module, up to the numbering of ids. `module` must be valid.
/// `remark` is one more line for the comment at the top.
std::string disassemble(std::span<const uint32_t> module, std::string_view remark = "");

}  // namespace mezzo::spirv
