// Built-ins the slow way: by parsing glslang's declarations of them.
#pragma once

#include <glslang/MachineIndependent/SymbolTable.h>

#include "frontend/builtins/environment.h"

namespace mezzo::frontend::builtins {

/// Parses `text` into a new level of `table`.
void parse_declarations(const glslang::TString& text, const Environment& environment,
                        glslang::TSymbolTable& table);

/// Adds the level of built-ins that depend on `resources` to a table that holds the two levels below it.
void declare_resource_level(const TBuiltInResource& resources, const Environment& environment,
                            glslang::TSymbolTable& table);

}  // namespace mezzo::frontend::builtins
