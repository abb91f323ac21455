// Pieces that the text reports share.
#pragma once

#include "cli/io/counted.h"
#include "cli/precision/check/trial.h"
#include "cli/precision/subject.h"

namespace mezzo::cli {

/// The first row is the heading. The first `left_columns` are aligned left, and the others right.
std::string table_text(const std::vector<std::vector<std::string>>& rows, size_t left_columns, bool colour);

/// Instructions, registers and occupancy of two builds, with the change from the first to the second.
std::string gain_table(const rdna2::Statistics& before, std::string before_name,
                       const rdna2::Statistics& after, std::string after_name, bool colour);

std::string error_table(const std::vector<OutputError>& errors, bool colour);

/// "line 12" for the file `from`, and "name:12" for another.
std::string line_name(const SourceMap& sources, SourceLoc loc, uint16_t from = 0);

/// The first few, with commas.
std::string short_list(const std::vector<std::string>& items);

/// Such as "'depth'" or "the result of 'shade'".
std::string declaration_name(const frontend::PrecisionDeclaration& declaration);

}  // namespace mezzo::cli
