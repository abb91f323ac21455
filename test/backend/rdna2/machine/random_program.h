// Seeded programs over every register class and kind of control flow, as trees that can be both run one lane
// at a time and written as machine IR.
#pragma once

#include <cstdint>
#include <vector>

#include "backend/rdna2/machine/builder.h"

namespace mezzo::test {

enum class Sort : uint8_t { word, half, uniform, mask, flag };

enum class Step : uint8_t {
  // Steps with results.
  constant,
  mix,  ///< Arithmetic that depends on all its sources.
  less,
  select,
  pack,    ///< Two halves make a word.
  unpack,  ///< Half `immediate` of a word.
  load,    ///< Four words of input.
  count,   ///< One more than its source.
  // Effects.
  store,  ///< One to four words, at the lane's slot `immediate`.
  discard,
  demote,
  use_quad,
  // Control flow.
  branch,
  loop,
};

struct Statement;

struct Region {
  enum class Exit : uint8_t { yield, break_loop, repeat };

  std::vector<Statement> statements;
  Exit exit = Exit::yield;
  std::vector<unsigned> values;
};

/// Values are numbers in `RandomProgram::sorts`. A loop's sources are the initial values of its `carried`.
struct Statement {
  Step step;
  std::vector<unsigned> results;
  std::vector<unsigned> sources;
  uint32_t immediate = 0;
  std::vector<unsigned> carried;
  std::vector<Region> regions;
};

/// A fragment shader. Value 0 is the pixel's number, and value 1 a uniform.
struct RandomProgram {
  static constexpr unsigned words_per_lane = 64;
  static constexpr unsigned input_words = 32;
  static constexpr unsigned row_pixels = 16;

  std::vector<Sort> sorts;
  Region body;
};

RandomProgram make_random_program(uint32_t seed);

/// Runs one lane. Returns whether it was discarded.
bool run_lane(const RandomProgram& program, uint32_t pixel, std::span<const uint32_t> input,
              std::span<uint32_t> output);

/// Takes the descriptor table in s2, with the input's descriptor first and the output's second, and the pixel
/// position in v0.
rdna2::machine::Program write_program(const RandomProgram& program, unsigned wave_size);

}  // namespace mezzo::test
