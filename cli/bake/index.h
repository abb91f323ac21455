// The index: JSON that leads from each variant to its files. docs/bake.md describes it.
#pragma once

#include <set>

#include "cli/bake/variants.h"

namespace mezzo::cli {

struct Index {
  std::string manifest;  ///< Its file name.
  std::string plan;
  Shard shard;
  std::vector<std::string> entries;  ///< A line of JSON for each variant.
  std::set<std::string> files;       ///< Those that the entries name.
  bool has_failures = false;
};

/// `index.json`, or for a shard such a name as `index-2-of-8.json`.
std::string index_name(Shard shard);
bool is_index_name(std::string_view name);

/// `files` has the path for each stage, and is empty for a variant that failed.
std::string index_entry(const Variant& variant, const std::vector<Named>& files);

std::string index_text(const Index& index);

/// How the text of any index starts, and how that of an index of `manifest` does.
std::string_view index_opening();
std::string index_opening(const std::string& manifest);

/// Throws a std::runtime_error that names the file.
Index read_index(const std::string& path);

}  // namespace mezzo::cli
