// Gets the outputs of one variant, from the cache or by compiling it.
#pragma once

#include "cli/bake/cache/cache.h"
#include "cli/bake/variants.h"

namespace mezzo::cli {

struct BuiltVariant {
  /// Its outputs are named by their stages. There are none after an error.
  Record record;
  bool was_cached = false;
};

/// Throws a std::runtime_error for a main source or a file of options that cannot be read.
BuiltVariant build_variant(const Variant& variant, const OptionUses& options, SourceTree& tree, Cache& cache);

}  // namespace mezzo::cli
