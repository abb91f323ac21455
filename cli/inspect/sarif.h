// Diagnostics as SARIF 2.1.0, which code review tools and editors import.
#pragma once

#include <span>
#include <string>

#include "ir/diagnostics.h"

namespace mezzo::cli {

/// The `result` objects of one compile, as a JSON array.
std::string sarif_results(const Diagnostics& diagnostics, const SourceMap& sources);

/// A log with one run, which holds all those results.
std::string sarif_log(std::span<const std::string> results);

}  // namespace mezzo::cli
