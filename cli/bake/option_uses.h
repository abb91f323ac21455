// Compile options, kept as the list that was given. The cache is keyed on this list and the settings are made
// from it, so no option can reach a compile without being in its key.
#pragma once

#include "cli/arguments/arguments.h"
#include "cli/bake/source_tree.h"
#include "cli/driver/settings.h"

namespace mezzo::cli {

struct OptionUse {
  enum class Path : uint8_t { none, folder, file };

  std::string name;
  std::string value;
  Path path = Path::none;  ///< What the value names.
};

using OptionUses = std::vector<OptionUse>;

/// Defines a macro, or undefines it when there is no value.
inline OptionUse macro_use(const std::string& name, const std::optional<std::string>& value) {
  return value ? OptionUse{"-D", name + '=' + *value} : OptionUse{"-U", name};
}

/// Adds the options of a compile in a form that checks their values and appends to `uses`.
void add_recording_options(std::vector<Option>& options, OptionUses& uses);

/// Paths in `uses` are those of `tree`. Throws a std::runtime_error.
Settings settings_from(const OptionUses& uses, const SourceTree& tree);

}  // namespace mezzo::cli
