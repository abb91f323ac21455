// Machine IR as text, for dumps.
#pragma once

#include <string>

#include "backend/rdna2/machine/allocation.h"

namespace mezzo::rdna2::machine {

/// With an allocation, each temporary is followed by its place.
void print_program(const Program& program, const Allocation* allocation, std::string& out);

}  // namespace mezzo::rdna2::machine
