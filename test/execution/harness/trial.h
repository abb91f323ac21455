// Seeded inputs on which a shader has a defined result.
#pragma once

#include <memory>

#include "test/execution/harness/agreement.h"

namespace mezzo::test {

struct TrialOptions {
  uint32_t wave_size = 64;
  bool for_lavapipe = false;  ///< Avoids what lavapipe gets wrong, and allows for its rough functions.
  uint64_t step_limit = 300'000;
};

/// A job that ends and stays within its arrays, with what it should give.
class Trial {
 public:
  /// Tries a few seeds, and returns null if none suits. `shader` must outlive the trial.
  static std::unique_ptr<Trial> find(const ir::Shader& shader, const TrialOptions& options);

  Trial(const ir::Shader& shader, exec::Job seeded, double roughness)
      : job(std::move(seeded)), expected(shader, job, roughness) {}
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;

  /// The job, with steps enough for any executor.
  exec::Job roomy_job() const;

  const exec::Job job;
  Expectation expected;
};

}  // namespace mezzo::test
