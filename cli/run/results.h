// What `mezzo run` shows of a result.
#pragma once

#include "cli/run/picture.h"
#include "ir/exec/interface.h"

namespace mezzo::cli {

/// Outputs and writable buffers by name: as `name = value` lines, or as one JSON object.
std::string show_results(const exec::Interface& interface, const exec::Job& job, const exec::Result& result,
                         bool as_json);

/// The colour output or storage image of this name, or the first of them. Throws CompileError if there is
/// none.
exec::Place find_drawable(const exec::Interface& interface, const exec::Job& job, std::string_view name);

Picture draw(const exec::Interface& interface, const exec::Job& job, const exec::Result& result,
             const exec::Place& drawable);

}  // namespace mezzo::cli
