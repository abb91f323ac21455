// What a `mezzo bake` command line asks for.
#pragma once

#include "cli/bake/variants.h"

namespace mezzo::cli {

struct BakeRequest {
  std::vector<std::string> inputs;  ///< One manifest; or with `merges`, indexes.
  bool merges = false;
  std::optional<std::string> output;
  OptionUses options;
  Shard shard;
  unsigned threads = 0;  ///< 0 for one on each core.
  bool is_quiet = false;
  bool only_lists = false;

  std::optional<std::string> depfile;
  std::optional<std::string> dependency_target;

  std::string cache;  ///< Empty for none.
  bool cache_was_named = false;
  uint64_t cache_size = uint64_t(1) << 30;
};

/// Returns nothing when the command line has been answered, as `--help` is.
std::optional<BakeRequest> parse_bake_request(Arguments arguments);

}  // namespace mezzo::cli
