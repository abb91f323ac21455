// The benchmarks. Each prints Markdown tables, and uses the current folder for its files.
#pragma once

#include "bench/speed/measure.h"

namespace mezzo::bench {

/// Times mezzo beside `glslc -O` on the shaders that both compile: a process for each, and all in one
/// process.
void compare_with_glslc(const Setup& setup, const Words& shaders);

struct Batch {
  std::string kind;
  Words paths;  ///< With distinct file names.
};

/// Splits the time of each batch at the end of the parse. For ISA, adds ACO's time on the modules that glslc
/// has left in the current folder.
void measure_steps(const Setup& setup, const std::vector<Batch>& batches);

/// Times a bake with an empty cache and a full one, and `with_peer`, one run of Ninja with `glslc -O`. All
/// the manifest's targets should be SPIR-V.
void measure_bake(const Setup& setup, const std::string& manifest_path, bool with_peer);

/// Times each kind of output and each command on each of a few shaders.
void measure_interfaces(const Setup& setup, const Words& shaders);

/// Times mezzo on generated shaders of several shapes, each at one size and at ten times that.
void measure_scaling(const Setup& setup);

}  // namespace mezzo::bench
