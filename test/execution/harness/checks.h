// The loop that every execution suite runs for each of its cases.
#pragma once

#include "test/execution/harness/program.h"
#include "test/execution/harness/sweep.h"

namespace mezzo::test {

/// What is wrong, if anything.
using Fault = std::optional<std::string>;

/// Calls `check` for each wanted setup, and counts those that hold. An exception is a fault too, except that
/// lavapipe may lack a feature. Stops at a fault and returns its setup, since later ones would repeat it.
std::optional<Setup> check_setups(const std::vector<Setup>& setups, const Report& report,
                                  const std::function<Fault(const Setup&)>& check);

}  // namespace mezzo::test
