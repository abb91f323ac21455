// Gives out the locations and bindings that a shader does not declare.
#pragma once

#include "frontend/translate/context.h"

namespace mezzo::frontend {

inline constexpr std::string_view default_block_name = "gl_DefaultUniformBlock";

/// The locations that a variable, or one member of it, takes.
struct Slots {
  ir::VariableId variable;
  uint32_t count;
  uint32_t member_location = ir::unset;
};

/// `used` holds the variables that the code names. Returns the items as declared, before any got a number.
InterfacePlan assign_interface(const Context& context, std::span<const Slots> slots,
                               const FlatMap<bool>& used);

}  // namespace mezzo::frontend
