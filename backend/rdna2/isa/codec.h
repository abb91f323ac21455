// One instruction to and from machine words.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "backend/rdna2/isa/instruction.h"

namespace mezzo::rdna2 {

struct MachineWords {
  std::array<uint32_t, 5> words{};
  unsigned count = 0;
};

/// Here and in `decode_instruction`, a branch's immediate is its distance in words from the next instruction.
MachineWords encode_instruction(const Instruction& instruction);

/// The same as `encode_instruction(instruction).count`; zero for a label.
unsigned encoded_words(const Instruction& instruction);

/// The instruction at the start of `code`; nothing if it is not in the table or is cut short.
std::optional<Instruction> decode_instruction(std::span<const uint32_t> code, unsigned wave_size);

}  // namespace mezzo::rdna2
