// Instruction selection: from the legalized IR to machine IR.
#pragma once

#include "backend/rdna2/compile.h"
#include "backend/rdna2/machine/program.h"

namespace mezzo::rdna2 {

/// Also settles the arguments and the export formats in `metadata`.
machine::Program select_instructions(const ir::Shader& shader, const Options& options,
                                     size_t constant_data_bytes, Metadata& metadata);

}  // namespace mezzo::rdna2
