// Static figures about a compiled shader. docs/stats.md defines each.
#pragma once

#include <array>
#include <string_view>

#include "backend/rdna2/abi.h"
#include "backend/rdna2/isa/assemble.h"

namespace mezzo::rdna2 {

/// The parts of the hardware that work in parallel, so that the busiest one sets the pace.
enum class Pipe : uint8_t { vector_alu, transcendental, scalar, shared_memory, texture_and_memory, exports };

inline constexpr unsigned pipe_count = unsigned(Pipe::exports) + 1;
inline constexpr unsigned unit_count = unsigned(Unit::exports) + 1;

std::string_view name_of(Pipe pipe);

/// Cycles for which one wave keeps each pipe busy.
struct Cycles {
  std::array<uint32_t, pipe_count> by_pipe{};

  Pipe limit() const;
  uint32_t total() const { return by_pipe[unsigned(limit())]; }
};

struct PathCycles {
  Cycles shortest, longest;
  bool has_loops = false;
};

/// Over all paths through the code, with the body of each loop counted once.
PathCycles estimate_cycles(const Assembly& assembly);

inline constexpr uint32_t max_waves_per_simd = 16;

/// The waves that one SIMD can hold at once.
uint32_t occupancy(const Metadata& metadata);

/// What an instruction has to do with 16-bit arithmetic.
enum class Work : uint8_t {
  other,       ///< A move, or no vector ALU instruction at all.
  conversion,  ///< It only changes a float's width, or packs two halves.
  full,        ///< Arithmetic in 32 or 64 bits.
  mixed,       ///< It multiplies in 32 bits, but can read or write halves.
  half,
  packed,
};

Work work_of(Opcode opcode);

struct Statistics {
  Stage stage = Stage::compute;
  uint32_t wave_size = 64;

  uint32_t instructions = 0;
  std::array<uint32_t, unit_count> by_unit{};
  uint32_t arithmetic = 0;  ///< Vector ALU instructions but moves and conversions between widths.
  uint32_t arithmetic_16bit = 0;
  uint32_t packed = 0;
  uint32_t conversions = 0;  ///< Instructions that only change a float's width or pack two halves.

  uint32_t vgprs = 0, sgprs = 0;
  uint32_t spilled_vgprs = 0, spilled_sgprs = 0;
  uint32_t scratch_bytes = 0, lds_bytes = 0;
  uint32_t occupancy = 0;
  uint32_t code_bytes = 0;  ///< With the constant data.
  PathCycles cycles;
};

Statistics measure(const Assembly& assembly, const Metadata& metadata);

}  // namespace mezzo::rdna2
