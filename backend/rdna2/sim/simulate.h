// Runs gfx1030 machine code on the CPU, launched as docs/abi.md describes. docs/simulator.md lists what it
// checks.
#pragma once

#include <span>

#include "backend/rdna2/abi.h"
#include "backend/rdna2/isa/opcodes.h"
#include "ir/exec/job.h"

namespace mezzo::rdna2 {

/// Instructions executed, summed over waves.
struct Profile {
  std::array<uint64_t, opcode_count> by_opcode{};

  uint64_t total() const;
};

struct SimulatorOptions {
  Profile* profile = nullptr;  ///< Is added to.
  /// Allows what LLVM and ACO do on purpose and mezzo must not: reading registers that were never written.
  bool tolerates_other_compilers = false;
};

/// Throws `exec::ExecutionError`.
exec::Result simulate(std::span<const uint32_t> code, const Metadata& metadata, const exec::Job& job,
                      const SimulatorOptions& options = {});

}  // namespace mezzo::rdna2
