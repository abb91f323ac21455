// Makes the jobs of a check. Each is a small batch of invocations that share their uniforms.
//
// Faults gather where inputs are least, greatest or zero, which even sampling never hits. So in every fourth
// batch most inputs sit at such an edge, and in another fourth they are scaled down by a random magnitude.
#pragma once

#include "cli/precision/check/options.h"

namespace mezzo::cli {

constexpr bool is_at_edges(uint32_t batch) { return batch % 4 == 3; }

class Sampler {
 public:
  /// Both must outlive this. Throws CompileError for a range that names nothing.
  Sampler(const exec::Interface& interface, const SampleOptions& options);

  exec::Job batch(uint32_t number) const;
  /// The uniforms and textures of a batch, under varyings that cross their whole range.
  exec::Job viewport(uint32_t number, uint32_t width, uint32_t height) const;

  /// The inputs that the shader reads, and that have neither a range nor a value.
  std::vector<std::string> unranged_inputs() const;

 private:
  bool is_ranged(std::string_view name) const;
  exec::InputRange whole_range(std::string_view name, unsigned lane, exec::InputRange otherwise,
                               bool is_float) const;
  exec::InputRange whole_range(const exec::Place& leaf, unsigned lane) const;
  exec::Job seeded(uint32_t number, uint32_t width, uint32_t height) const;
  void place_on_screen(uint32_t number, exec::FragmentDraw& draw) const;
  void check_names() const;

  const exec::Interface& interface_;
  const SampleOptions& options_;
  uint32_t vertices_ = 0;  ///< Set when the inputs file lists several.
};

/// The inputs, uniforms, buffers and textures that the code names.
std::vector<exec::Place> used_inputs(const exec::Interface& interface);

/// Moves the "ranges" of an inputs file to the front of `ranges`, and drops the values that those already
/// there replace. Throws InputsError.
void merge_ranges(InputsFile& file, std::vector<NamedRange>& ranges);

}  // namespace mezzo::cli
