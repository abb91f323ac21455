// glslang's qualifiers and built-in variables in the terms of the IR.
#pragma once

#include "frontend/translate/context.h"

namespace mezzo::frontend {

/// What one declaration says, without its precision. Refuses vendor qualifiers.
ir::Qualifiers convert_qualifiers(const Context& context, const glslang::TQualifier& qualifier,
                                  SourceLoc loc);

/// Gives a block's member what the block declares for all of them.
void inherit_qualifiers(ir::Qualifiers& member, const ir::Qualifiers& block);

/// None for a built-in variable that SPIR-V lacks, or that belongs to a vendor.
ir::BuiltIn convert_built_in(const Context& context, glslang::TBuiltInVariable built_in);

/// Whether a member of a built-in block has no place in the IR's version of that block.
bool is_left_out(const Context& context, const glslang::TType& member);

/// The location that stands in for an attribute, varying or output of the fixed-function pipeline.
std::optional<uint32_t> fixed_location(Stage stage, std::string_view name, bool is_input);

/// The layout declarations of the whole shader.
ir::ExecutionModes convert_execution_modes(const Context& context, SourceLoc entry_point);

}  // namespace mezzo::frontend
