// A symbol table whose built-ins appear when the shader first names them.
//
// glslang looks a symbol up only by a name that the shader has spelled, save for the few in `declare`. So
// this table answers as the full one would, provided that each identifier is declared before the parser sees
// it.
#pragma once

#include <bitset>
#include <memory>

#include "frontend/builtins/format.h"
#include "frontend/builtins/symbols.h"

namespace mezzo::frontend::builtins {

/// Makes `pool` the one in which this thread allocates glslang's objects, until the end of the scope.
class PoolScope {
 public:
  explicit PoolScope(glslang::TPoolAllocator& pool) : outer_(&glslang::GetThreadPoolAllocator()) {
    glslang::SetThreadPoolAllocator(&pool);
  }
  PoolScope(const PoolScope&) = delete;
  PoolScope& operator=(const PoolScope&) = delete;
  ~PoolScope() { glslang::SetThreadPoolAllocator(outer_); }

 private:
  glslang::TPoolAllocator* outer_;
};

class LazyTable : public glslang::TSymbolTable {
 public:
  /// Leaves the table at the level of the shader's globals. `resources` is null for the default limits.
  LazyTable(const Environment& environment, const TBuiltInResource* resources);

  void declare(std::string_view identifier);
  /// Declares every built-in whose name starts with `prefix`.
  void declare_all(std::string_view prefix);

 private:
  struct Shared;
  struct GiveBack {
    void operator()(Shared* shared) const;
  };

  void declare(uint32_t name);

  std::unique_ptr<Shared, GiveBack> shared_;
  std::array<LazyLevel*, 2> shared_levels_{};
  std::optional<LazyLevel> resource_level_;
  std::bitset<1u << name_bits> declared_;
};

}  // namespace mezzo::frontend::builtins
