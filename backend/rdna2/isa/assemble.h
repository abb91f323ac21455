// From a list of instructions to machine code and to assembly text.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "backend/rdna2/isa/instruction.h"

namespace mezzo::rdna2 {

/// A whole shader in its final order. `Opcode::label` marks a branch target; labels are numbered densely from
/// 0, in any order.
struct Assembly {
  std::vector<Instruction> instructions;
  std::vector<uint32_t> constant_data;  ///< Placed straight after the code.
  unsigned wave_size = 64;
};

/// Gives each instruction its shortest equivalent (v_fmac for v_fma, exchanged sources, s_movk and so on),
/// and routes branches that are out of reach through relay branches, which need no register. Call it once,
/// before `encode` and `print_assembly`.
void finish_assembly(Assembly& assembly);

/// The code, then the constant data.
std::vector<uint32_t> encode(const Assembly& assembly);

/// Appends text that llvm-mc assembles to the words that `encode` gives.
void print_assembly(const Assembly& assembly, std::string& out);

/// Appends one instruction, with no indentation or line end.
void print_instruction(const Instruction& instruction, std::string& out);

}  // namespace mezzo::rdna2
