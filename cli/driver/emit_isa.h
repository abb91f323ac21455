// gfx1030 code, as text or as an object file. Call these inside `Compilation::run`.
#pragma once

#include "backend/rdna2/compile.h"
#include "cli/driver/compilation.h"

namespace mezzo::cli {

/// What else to find out on the way.
struct IsaDetails {
  frontend::PrecisionReport* precision = nullptr;
  std::vector<rdna2::machine::LiveRegisters>* live_registers = nullptr;
};

rdna2::Compiled compile_to_isa(Compilation& compilation, const IsaDetails& details = {});

std::string emit_isa(Compilation& compilation);
std::string emit_elf(Compilation& compilation);

}  // namespace mezzo::cli
