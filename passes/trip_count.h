// Counts the iterations of a loop by running the arithmetic that decides its exit.
#pragma once

#include <optional>

#include "ir/rewriter.h"

namespace mezzo::passes {

/// How often the loop can repeat, if one of its exits is sure to be taken within `most` repeats. Values from
/// outside the loop are known where they are constants, or where `outside`, if given, has mapped them to
/// constants.
std::optional<unsigned> trip_count(const ir::Shader& shader, const ir::Function& function, ir::Id loop,
                                   unsigned most, const ir::Rewriter* outside);

}  // namespace mezzo::passes
