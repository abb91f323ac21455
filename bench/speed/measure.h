// Times child processes.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace mezzo::bench {

using Words = std::vector<std::string>;

inline Words operator+(Words words, const Words& more) {
  words.append_range(more);
  return words;
}

struct Cost {
  double milliseconds = 0;            ///< Wall time, from the spawn to the end of the wait.
  double megabytes = 0;               ///< Peak resident memory.
  double processor_milliseconds = 0;  ///< User and system time, with that of its children.
};

struct Setup {
  std::string mezzo;
  Words glslcs;  ///< Builds of glslc, of which the fastest counts.
  std::string aco_stats;
  Words flags = {"--target-env=vulkan1.2"};  ///< For both compilers.
  Words kinds = {"isa", "spirv"};
  int runs = 3;

  /// These write into the current folder.
  Words mezzo_command(const std::string& kind) const {
    return Words{mezzo, "--emit=" + kind, "-o", "./"} + flags;
  }
  Words glslc_command(const std::string& glslc) const {
    return Words{glslc, "-O", "-c", "-fauto-bind-uniforms", "-fauto-map-locations"} + flags;
  }
};

/// The least cost of `runs` runs, which is the one least disturbed. Nothing if the command fails.
/// The `fresh` folders are deleted before each run.
std::optional<Cost> measure(const Words& command, int runs, const Words& fresh = {});

/// What the command prints, to either stream.
std::string output_of(const Words& command);

}  // namespace mezzo::bench
