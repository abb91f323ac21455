// How inputs are sampled, and how far results may differ.
#pragma once

#include "ir/exec/seeded.h"

namespace mezzo::cli {

/// With no name, it holds for all floats. The last one that matches wins.
struct NamedRange {
  std::string name;
  exec::InputRange range;
};

/// With no name, it holds for the outputs that no other names.
struct NamedTolerance {
  std::string name;
  double tolerance = 0;
};

class InputsFile;

struct SampleOptions {
  std::vector<NamedRange> ranges;
  const InputsFile* fixed = nullptr;
  std::optional<uint32_t> count;
  uint64_t seed = 0;
  uint64_t step_limit = 1'000'000;
  /// Small, so that ordinary rounding of a coordinate does not show.
  exec::Extent texture_size{16, 8, 1};

  std::vector<NamedTolerance> tolerances;
  /// A threshold flips for some samples whatever the precision, so this share may pass the tolerance.
  double outliers = 0.02;
  bool flushes = false;

  bool names_must_match = true;  ///< A range or tolerance for something that the shader lacks is an error.
  uint32_t wave_size = 64;
  unsigned threads = 1;
};

}  // namespace mezzo::cli
