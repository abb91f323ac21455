// Gives out the locations and bindings that a shader does not declare.
#pragma once

#include "frontend/translate/context.h"

namespace mezzo::frontend {

/// The locations that a variable, or one member of it, takes.
struct Slots {
  ir::VariableId variable;
  uint32_t count;
  uint32_t member_location = ir::unset;
};

void assign_locations(const Context& context, std::span<const Slots> slots);

/// `used` holds the variables that the code names.
void assign_bindings(const Context& context, const FlatMap<bool>& used);

}  // namespace mezzo::frontend
