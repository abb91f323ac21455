// Seeded random GLSL programs whose results are defined to the bit, so that any two executors must agree.
#pragma once

#include "ir/exec/job.h"

namespace mezzo::test {

struct GeneratedProgram {
  std::string source;
  exec::Job job;
};

GeneratedProgram generate_program(uint64_t seed);

/// The job with every lane given the input of lane `model`, so that no control flow diverges.
exec::Job with_lanes_alike(exec::Job job, uint32_t model);

}  // namespace mezzo::test
