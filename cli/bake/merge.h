// Joins the shards of a bake into what one whole bake would have written, byte for byte.
#pragma once

#include "cli/bake/index.h"

namespace mezzo::cli {

/// Copies the objects from beside each index, unless `folder` has them already. Throws a std::runtime_error
/// unless the indexes are all the shards of one bake.
Index merge_shards(const std::vector<std::string>& index_paths, const std::string& folder);

}  // namespace mezzo::cli
