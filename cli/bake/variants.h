// The variants of a manifest: each combination of a matrix, for each target, less the exclusions.
#pragma once

#include "cli/bake/manifest.h"

namespace mezzo::cli {

/// One of `count` parts of a bake, from 1. Variants are dealt out in turn, which spreads a costly shader over
/// all.
struct Shard {
  uint32_t number = 1;
  uint32_t count = 1;

  bool holds(size_t variant) const { return variant % count == number - 1; }
};

struct Variant {
  const Unit* unit = nullptr;
  const Target* target = nullptr;
  uint32_t combination = 0;  ///< Counts through the matrix, with the last axis changing fastest.

  /// The macros of the matrix that it defines.
  std::vector<Named> defines() const;
  /// Such as `lit [vulkan] FOG=1 LIGHTS=4`.
  std::string label() const;
  /// All its options. Of two that set one thing, the later holds.
  OptionUses options(const Manifest& manifest, const OptionUses& from_command_line) const;
};

/// In the order of the index. They point into `manifest`.
std::vector<Variant> list_variants(const Manifest& manifest, Shard shard);

/// Equal for two bakes that ask for the same variants in the same way, wherever they run.
std::string plan_digest(const Manifest& manifest, const OptionUses& from_command_line);

}  // namespace mezzo::cli
