// The execution units. Each carries out one instruction for a whole wave.
#pragma once

#include "backend/rdna2/sim/wave.h"

namespace mezzo::rdna2::sim {

/// Runs waves to their ends, as one workgroup.
void run_waves(std::span<Wave> waves);

void execute_scalar_alu(Wave& wave, const Instruction& instruction);
void execute_vector_alu(Wave& wave, const Instruction& instruction);
/// Instructions that move values between lanes or choose registers at run time.
void execute_lane_move(Wave& wave, const Instruction& instruction);
void execute_scalar_memory(Wave& wave, const Instruction& instruction);
/// Buffers, global memory, scratch and LDS.
void execute_vector_memory(Wave& wave, const Instruction& instruction);
void execute_image(Wave& wave, const Instruction& instruction);
void execute_interpolation(Wave& wave, const Instruction& instruction);
void execute_export(Wave& wave, const Instruction& instruction);

/// The first source of a DPP instruction as each lane sees it. Removes from `lanes` those that must not
/// write.
LaneWords shuffled_source(const Wave& wave, const Instruction& instruction, LaneMask& lanes);

/// Applies an atomic to the 4 or 8 bytes at `memory`, and returns what was there. For a compare-and-swap,
/// `data` is what the instruction reads first.
uint64_t apply_atomic(Opcode opcode, void* memory, unsigned bytes, uint64_t data, uint64_t second_data);

void forbid_helper_lanes(const Wave& wave);

}  // namespace mezzo::rdna2::sim
