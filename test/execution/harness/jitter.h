// Makes the interpreter as inexact as GLSL allows an implementation to be, in a seeded way.
#pragma once

#include <optional>

#include "ir/exec/interpreter.h"
#include "ir/exec/random.h"

namespace mezzo::test {

/// Moves each inexact result by a few units in the last place, and replaces each NaN, infinity and undefined
/// value.
class Jitter : public exec::Watcher {
 public:
  /// `roughness` scales the errors of 32- and 64-bit operations.
  Jitter(const ir::Shader& shader, uint64_t seed, double roughness)
      : shader_(shader), random_(seed), roughness_(roughness) {
    if (seed % 4 >= 2) stand_in_ = seed == 2 ? 0 : random_.real(-2, 2);
  }

  void computed(const exec::Step& step, ir::Value& value) override;
  void stored_out_of_range(const ir::Inst&, exec::Invocation) override { stored_astray = true; }

  bool loaded_astray = false;
  bool stored_astray = false;
  bool read_unwritten = false;

 private:
  void shake(const exec::Step& step, ir::Value& value, unsigned lane);

  const ir::Shader& shader_;
  exec::Random random_;
  double roughness_;
  std::optional<double>
      stand_in_;  ///< In some runs all undefined floats are alike, so their derivatives are zero.
};

}  // namespace mezzo::test
