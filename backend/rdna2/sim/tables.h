// The driver's part of a launch: puts a job's resources in memory, and builds the tables that point to them.
#pragma once

#include "backend/rdna2/sim/wave.h"

namespace mezzo::rdna2::sim {

/// The low halves of the tables' addresses.
struct Tables {
  std::vector<uint32_t> descriptors;
  uint32_t push_constants = 0;
  uint32_t vertex_buffers = 0;
  uint32_t sample_positions = 0;
};

/// The device reads and writes `resources` in place. A slot that the job leaves empty gets a descriptor of
/// zeros.
Tables build_tables(Device& device, const exec::Job& job, exec::Resources& resources);

}  // namespace mezzo::rdna2::sim
