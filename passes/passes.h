// The passes, one file each. All but `inline_calls` expect a shader with a single function.
#pragma once

#include <span>
#include <string>

#include "ir/shader.h"
#include "passes/pipeline.h"

namespace mezzo::passes {

/// Replaces every call by its callee, leaving only the entry point.
void inline_calls(ir::Shader& shader);

/// Turns the parts of local, private and (for vertex and fragment shaders) output variables that are only
/// indexed by constants into SSA values. Returns whether there were any.
bool promote_variables(ir::Shader& shader);

/// Marks everything that feeds a `precise` or `invariant` value.
void propagate_precise(ir::Shader& shader);
bool has_precise(const ir::Shader& shader);

/// Replays the function through the builder: constant folding, rules, value numbering and dead code removal.
void simplify(ir::Shader& shader);

/// Turns loops that run once (blocks, and what unrolling leaves) into plain code and ifs, where that copies
/// little.
void unwrap_blocks(ir::Shader& shader);

/// Unrolls loops with a known trip count, as far as that pays. Returns whether it unrolled any.
bool unroll_loops(ir::Shader& shader, const PipelineOptions& options);

/// Multiplies a vector by each factor of a matrix product in turn.
bool reorder_products(ir::Shader& shader, const PipelineOptions& options);

/// Replaces small ifs by selects, and joins the conditions of nested ones that only break. Returns whether it
/// changed any.
bool flatten_branches(ir::Shader& shader, const PipelineOptions& options);

/// Finds memory that never changes (buffers that nothing writes, arrays of constants) and drops stores that
/// nothing reads.
void simplify_memory(ir::Shader& shader);

/// Returns each connected group of lowered float operations to 32 bits, if its conversions cost more than it
/// gains. For SPIR-V; the ISA back end knows exact costs and chooses for itself.
void widen_unprofitable(ir::Shader& shader);

/// Returns all lowered float operations to 32 bits with their marks, for a back end that then chooses widths
/// itself.
void widen_mediump(ir::Shader& shader);

/// Moves work that one arm alone needs into that arm.
void sink_code(ir::Shader& shader);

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
