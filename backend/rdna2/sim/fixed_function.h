// The fixed-function hardware around a graphics shader: the attributes that it interpolates, and what becomes
// of its exports.
#pragma once

#include "backend/rdna2/sim/wave.h"

namespace mezzo::rdna2::sim {

void set_up_attributes(Device& device, const exec::FragmentDraw& draw);

/// Adds a finished wave's exports to the result. Its lane 0 is lane `first_lane` of the whole draw.
void collect_exports(const Wave& wave, uint32_t first_lane, const exec::Job& job, exec::Result& result);

}  // namespace mezzo::rdna2::sim
