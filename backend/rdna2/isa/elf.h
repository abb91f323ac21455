// The object file of `--emit=elf`: an AMDGPU ELF that LLVM's tools can list and disassemble.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "backend/rdna2/abi.h"
#include "backend/rdna2/isa/assemble.h"

namespace mezzo::rdna2 {

/// `.text` holds the code (symbol `main`), its constant data (`constants`) and the padding that instruction
/// prefetch needs. `.mezzo.metadata` holds the metadata as JSON.
std::string write_elf(const Assembly& assembly, const Metadata& metadata);

struct ShaderBinary {
  std::vector<uint32_t> code;
  Metadata metadata;
};

/// Nothing if `file` is not what this version of `write_elf` writes.
std::optional<ShaderBinary> read_elf(std::string_view file);

/// The contents of a section of any 64-bit little-endian ELF file.
std::optional<std::string_view> find_elf_section(std::string_view file, std::string_view name);

std::vector<uint32_t> words_from_bytes(std::string_view bytes);

}  // namespace mezzo::rdna2
