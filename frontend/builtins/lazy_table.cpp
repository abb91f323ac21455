#include "frontend/builtins/lazy_table.h"

#include <map>
#include <mutex>

#include "frontend/builtins/declarations.h"

namespace mezzo::frontend::builtins {

using namespace glslang;

/// The levels that outlive a shader, so that a batch builds each symbol once for each thread. One table at a
/// time borrows a set. Sets last until the process ends, since syntax trees point into them.
struct LazyTable::Shared {
  TPoolAllocator pool{1 << 15};
  std::map<std::pair<uint32_t, unsigned>, LazyLevel> levels;
  Shared* next_idle = nullptr;

  static inline constinit std::mutex mutex;
  static inline constinit Shared* first_idle = nullptr;

  static Shared* borrow() {
    const std::lock_guard lock(mutex);
    return first_idle ? std::exchange(first_idle, first_idle->next_idle) : new Shared;
  }

  LazyLevel& level(uint32_t scope, unsigned number) {
    if (const auto known = levels.find({scope, number}); known != levels.end()) return known->second;
    const PoolScope in_shared_pool(pool);
    return levels.try_emplace({scope, number}, *new TSymbolTableLevel, scope, number).first->second;
  }
};

void LazyTable::GiveBack::operator()(Shared* shared) const {
  const std::lock_guard lock(Shared::mutex);
  shared->next_idle = std::exchange(Shared::first_idle, shared);
}

LazyTable::LazyTable(const Environment& environment, const TBuiltInResource* resources)
    : shared_(Shared::borrow()) {
  for (unsigned level = 0; level < shared_levels_.size(); ++level) {
    shared_levels_[level] = &shared_->level(find_scope(environment, level), level);
    table.push_back(&shared_levels_[level]->symbols());
    ++adoptedLevels;
  }
  uniqueId = 1 << offset_bits;  // Above those of the table's variables.
  if (is_es_version(environment.version) && environment.version >= 300) setNoBuiltInRedeclarations();
  if (environment.version == 110) setSeparateNameSpaces();

  if (resources) {
    declare_all("gl_");
    declare_resource_level(*resources, environment, *this);
  } else {
    push();
    resource_level_.emplace(*table.back(), find_scope(environment, level_count - 1), level_count - 1);
  }
  push();

  // glslang looks these up of its own accord.
  for (const std::string_view name : {"gl_VertexID", "gl_InstanceID", "gl_WorkGroupSize",
                                      "gl_MaxTextureCoords", "gl_MaxClipDistances", "gl_MaxCullDistances"})
    declare(name);
}

void LazyTable::declare(std::string_view identifier) {
  const std::optional<uint32_t> name = find_name(identifier);
  if (!name || declared_[*name]) return;
  declare(*name);
  // Under Vulkan's rules, glslang turns calls of these into calls of the plain atomics.
  if (identifier.starts_with("atomicCounter")) declare_all("atomic");
}

void LazyTable::declare_all(std::string_view prefix) {
  for (uint32_t name = 0; name < declared_.size(); ++name)
    if (!declared_[name] && name_text(name).starts_with(prefix)) declare(name);
}

void LazyTable::declare(uint32_t name) {
  declared_[name] = true;
  if (resource_level_) resource_level_->declare(name);
  const PoolScope in_shared_pool(shared_->pool);
  for (LazyLevel* level : shared_levels_) level->declare(name);
}

}  // namespace mezzo::frontend::builtins
