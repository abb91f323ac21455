// The passes, one file each. All but `inline_calls` expect a shader with a single function.
#pragma once

#include <span>
#include <string>

#include "ir/shader.h"

namespace mezzo::passes {

/// Replaces every call by its callee, leaving only the entry point.
void inline_calls(ir::Shader& shader);

/// Turns the parts of local, private and (for vertex and fragment shaders) output variables that are only
/// indexed by constants into SSA values.
void promote_variables(ir::Shader& shader);

/// Marks everything that feeds a `precise` or `invariant` value.
void propagate_precise(ir::Shader& shader);
bool has_precise(const ir::Shader& shader);

/// Replays the function through the builder: constant folding, rules, value numbering and dead code removal.
void simplify(ir::Shader& shader);

/// Replaces each 64-bit phi by two 32-bit ones.
void split_wide_phis(ir::Shader& shader);

/// The value of the specialization constant with `id`, as text such as "4", "0x10", "1.5" or "true".
struct Specialization {
  uint32_t id = 0;
  std::string value;
};

/// Turns specialization constants into constants, in array lengths and the workgroup size too; those not in
/// `values` get their defaults. Throws CompileError for a value that does not suit its constant. Run it
/// before `optimize`.
void specialize(ir::Shader& shader, std::span<const Specialization> values);

}  // namespace mezzo::passes
