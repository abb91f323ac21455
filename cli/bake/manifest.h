// What a manifest asks for. docs/bake.md describes its TOML form.
#pragma once

#include "cli/bake/option_uses.h"
#include "cli/driver/emit.h"

namespace mezzo::cli {

namespace bake_limits {
/// In one manifest, counting each target, and counting those that are excluded.
inline constexpr uint64_t variants = 1'000'000;
inline constexpr size_t exclusions = 1'000;  ///< Of one shader or program.
inline constexpr size_t dots_per_line = 1'000;
}  // namespace bake_limits

struct Target {
  std::string name;
  const EmitKind* kind = nullptr;
  OptionUses options;
};

/// One macro of a matrix.
struct Axis {
  std::string macro;
  std::vector<std::optional<std::string>> values;  ///< Nothing stands for leaving it undefined.
};

/// Excludes the variants that meet all its conditions.
struct Exclusion {
  struct Condition {
    size_t axis = 0;  ///< One past the last axis stands for the target.
    std::vector<bool> is_met_by;
  };
  std::vector<Condition> conditions;
};

/// A shader, or the stages of a program.
struct Unit {
  std::string name;
  std::vector<std::string> sources;
  std::vector<size_t> targets;
  OptionUses options;
  std::vector<Axis> matrix;  ///< In the order of the macros' names.
  std::vector<Exclusion> exclusions;
};

struct Manifest {
  std::string output = "baked";
  OptionUses options;
  std::vector<Target> targets;
  std::vector<Unit> units;  ///< In the order of the file.
};

/// Reads `source.files[0]`. Throws a CompileError at the first fault.
Manifest parse_manifest(const SourceMap& source);

}  // namespace mezzo::cli
