// Which values and branches may differ between the invocations that run together.
#pragma once

#include <vector>

#include "ir/shader.h"

namespace mezzo::passes {

enum class Variation : uint8_t { like_operands, uniform, divergent };

/// What an instruction's opcode and immediates alone say about its result. It is not asked about control
/// flow.
using VariationOf = Variation (*)(const ir::Shader&, const ir::Function&, const ir::Inst&);

/// A flag for each value that may differ, each `if` whose condition may, each `break` that only some
/// invocations of its loop may take, and each `loop` with such a break.
std::vector<uint8_t> find_divergent(const ir::Shader& shader, const ir::Function& function,
                                    VariationOf variation_of);

}  // namespace mezzo::passes
