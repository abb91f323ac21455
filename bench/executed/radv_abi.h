// How RADV launches a fragment or compute shader, so that the simulator can run ACO's code.
#pragma once

#include "backend/rdna2/abi.h"
#include "test/judges/aco.h"
#include "test/judges/module_view.h"

namespace mezzo::bench {

/// The driver does not say which inputs its code reads, so they are taken to be those that `ours` lists for
/// the same shader. That is nearly always so; where it is not, the run gives wrong results and must not
/// count.
rdna2::Metadata radv_metadata(const rdna2::Metadata& ours, const test::ModuleView& module,
                              const test::AcoProgram& program);

}  // namespace mezzo::bench
