// Runs a SPIR-V module on lavapipe, Mesa's Vulkan driver for the CPU, or on the driver that MEZZO_VULKAN_ICD
// names.
#pragma once

#include <span>

#include "ir/exec/job.h"

namespace mezzo::test {

/// Whether lavapipe is installed. Reports a skip when it is not.
bool lavapipe_available();

/// Runs the entry point `main` of a vertex, fragment or compute module, which must pass spirv-val: a driver
/// may crash on anything else. Throws ExecutionError. All runs share one device, so call it from one thread.
/// Compiling is most of the cost, and is skipped when only the data differ from the run before.
///
/// A driver cannot tell which words were written, so `written` has every declared one. Subgroups have 8
/// lanes. Depth is clamped to [0, 1], a zero sample mask looks like a discard, and stencil export is not
/// reported.
exec::Result run_on_lavapipe(std::span<const uint32_t> module, const exec::Job& job);

}  // namespace mezzo::test
