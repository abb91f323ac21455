// Decides whether two results of one job agree.
//
// GLSL lets floats differ in their last bits, and a shader can magnify that without bound: by cancellation,
// by `floor`, by a branch. So no fixed tolerance is both sound and sharp. Instead the interpreter runs the
// job again with each inexact operation jittered by a few units in the last place, each NaN, infinity and
// undefined value replaced at random, and the other legal order of invocations. A word that never moves must
// match exactly. One that moves may be off by a few times the most that it moved. This is stochastic
// arithmetic (Vignes, 1993).
#pragma once

#include <optional>

#include "ir/exec/interpreter.h"

namespace mezzo::test {

/// The words that a job is expected to leave, with how far each may be off.
class Expectation {
 public:
  /// Every word that `reference` wrote must match to the bit, but for the sign of a zero.
  explicit Expectation(exec::Result reference);
  /// Allows for rounding. `roughness` scales the jitter. `shader` and `job` must outlive this.
  Expectation(const ir::Shader& shader, const exec::Job& job, double roughness);

  /// The first word of `result` that is too far off, in words. Before it says so, it jitters many more times.
  std::optional<std::string> difference(const exec::Result& result);

  /// False if the job stores out of range, which may change anything.
  bool is_defined() const { return is_defined_; }
  /// True if the job loads out of range, which the simulator reports for scratch memory and references.
  bool loads_astray() const { return loads_astray_; }
  /// True if the job reads a variable that it has not written.
  bool reads_unwritten() const { return reads_unwritten_; }
  /// How many words the job wrote, and how many of those are pinned to within a few percent.
  std::pair<size_t, size_t> coverage(const exec::Job& job) const;

 private:
  struct Probe {
    enum class Kind : uint8_t { buffer, image, output, discard } kind;
    uint32_t resource;  ///< Its index in the reference.
    uint32_t word;
    double spread = 0;  ///< The furthest that it has moved.
  };

  void add_probes();
  std::optional<uint32_t> read(const exec::Result& result, const Probe& probe) const;
  std::string describe(const Probe& probe) const;
  const Probe* first_off(const exec::Result& result) const;
  void jitter(unsigned runs);

  const ir::Shader* shader_ = nullptr;
  const exec::Job* job_ = nullptr;
  double roughness_ = 1;
  unsigned runs_ = 0;
  bool is_defined_ = true;
  bool loads_astray_ = false;
  bool reads_unwritten_ = false;
  exec::Result reference_;
  std::vector<Probe> probes_;
};

}  // namespace mezzo::test
