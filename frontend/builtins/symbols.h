// Turns records of the built-in table into glslang's symbols.
#pragma once

#include <glslang/MachineIndependent/SymbolTable.h>

#include <optional>
#include <string_view>
#include <unordered_map>

#include "frontend/builtins/environment.h"

namespace mezzo::frontend::builtins {

/// The number of a name that is built in for some version or stage.
std::optional<uint32_t> find_name(std::string_view name);

/// The name with that number; empty for a number that no name has.
std::string_view name_text(uint32_t number);

/// The offset of the scope that holds one level of the built-ins of `environment`.
uint32_t find_scope(const Environment& environment, unsigned level);

/// One level of a symbol table, filled name by name. Its symbols live in the pool that is current at each
/// call.
class LazyLevel {
 public:
  LazyLevel(glslang::TSymbolTableLevel& symbols, uint32_t scope, unsigned level)
      : symbols_(symbols), scope_(scope), level_(level) {}

  glslang::TSymbolTableLevel& symbols() const { return symbols_; }

  /// Adds all that the name stands for at this level, unless it is there.
  void declare(uint32_t name);

 private:
  void declare_function(const glslang::TString* name, uint32_t record);
  void declare_variable(const glslang::TString& name, uint32_t record);
  glslang::TType* signature_type(uint32_t record);

  glslang::TSymbolTableLevel& symbols_;
  uint32_t scope_;
  unsigned level_;
  std::vector<bool> declared_;  ///< By position in the scope.
  std::unordered_map<uint32_t, glslang::TType*> signature_types_;
};

}  // namespace mezzo::frontend::builtins
