// The stages that rewrite machine IR, in the order in which they run.
#pragma once

#include "backend/rdna2/machine/program.h"

namespace mezzo::rdna2::machine {

void remove_dead_code(Program& program);

enum class Sinking : uint8_t { shallow, deep };

/// Moves instructions down to their first use wherever that does not raise register pressure.
void sink_instructions(Program& program, unsigned sgpr_limit, Sinking how);

/// Sinks, deeply too if registers are short and that helps.
void lower_pressure(Program& program, unsigned vgpr_limit, unsigned sgpr_limit);

/// Moves invariant arithmetic out of loops, as far as spare registers allow.
void hoist_invariants(Program& program, unsigned vgpr_limit, unsigned sgpr_limit);

/// Moves loads up into batches that share one wait, as far as spare registers allow.
void batch_loads(Program& program, unsigned vgpr_limit, unsigned sgpr_limit);

/// Runs helper lanes while their values are needed, and removes `demote` and `live_lanes`.
void place_whole_quad_mode(Program& program, bool has_helper_lanes);

/// Removes the scalar phis of divergent constructs.
void gather_scalar_phis(Program& program);

/// Fills in how each divergent construct restores exec.
void plan_exec_saves(Program& program);

/// Leaves no scc value live across a write of scc.
void protect_scc(Program& program);

}  // namespace mezzo::rdna2::machine
