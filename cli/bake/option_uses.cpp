#include "cli/bake/option_uses.h"

#include <algorithm>
#include <memory>

#include "cli/arguments/settings_options.h"

namespace mezzo::cli {

using Path = OptionUse::Path;

void add_recording_options(std::vector<Option>& options, OptionUses& uses) {
  const auto trial = std::make_shared<Settings>();
  std::vector<Option> plain;
  add_settings_options(plain, *trial);
  for (Option& option : plain) {
    if (option.name == "--time-passes") continue;  // Times cannot be cached.
    const Path path = option.value == "FILE"     ? Path::file
                      : option.value == "FOLDER" ? Path::folder
                                                 : Path::none;
    option.apply = [trial, check = std::move(option.apply), name = option.name, path,
                    &uses](const std::string& value) {
      if (path == Path::none) check(value);
      uses.push_back({std::string(name), value, path});
    };
    options.push_back(std::move(option));
  }
}

Settings settings_from(const OptionUses& uses, const SourceTree& tree) {
  Settings settings;
  std::vector<Option> options;
  add_settings_options(options, settings);
  // Includes are read through the tree, but a file of options straight from the disk.
  for (const auto& [name, value, path] : uses)
    std::ranges::find(options, name, &Option::name)
        ->apply(path == Path::file ? tree.outer_path(value) : value);
  return settings;
}

}  // namespace mezzo::cli
