// IR and ISA as text for people: with the source lines that they came from, live registers and colour.
#pragma once

#include <string>
#include <vector>

#include "backend/rdna2/isa/assemble.h"
#include "backend/rdna2/machine/lower.h"
#include "ir/shader.h"

namespace mezzo::cli {

struct Listing {
  std::string text;
  std::vector<SourceLoc> origins;  ///< One for each line, or fewer.
};

Listing list_ir(const ir::Shader& shader, bool locations = false, bool colour = false);

/// `live` is empty, or has an entry for each instruction. The text still assembles.
Listing list_isa(const rdna2::Assembly& assembly,
                 const std::vector<rdna2::machine::LiveRegisters>& live = {});

/// The text, with each source line as a comment above the lines that came from it.
std::string interleaved(const Listing& listing, const SourceMap& sources, bool colour);

}  // namespace mezzo::cli
