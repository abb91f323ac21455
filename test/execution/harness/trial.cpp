#include "test/execution/harness/trial.h"

#include "ir/exec/seeded.h"
#include "test/execution/harness/sweep.h"

namespace mezzo::test {
namespace {

constexpr unsigned seeds_to_try = 6;
/// Lavapipe's transcendental functions are short polynomials.
constexpr double lavapipe_roughness = 32;

/// Lavapipe ignores a variable index into an array of samplers.
void level_sampler_arrays(exec::Job& job) {
  for (exec::BoundSampler& bound : job.resources.samplers)
    bound.sampler = *job.resources.sampler({bound.slot.set, bound.slot.binding});
}

}  // namespace

std::unique_ptr<Trial> Trial::find(const ir::Shader& shader, const TrialOptions& options) {
  for (unsigned attempt = 0; attempt < seeds_to_try; ++attempt) {
    const uint64_t seed = number_setting("MEZZO_TEST_SEED", 1) * seeds_to_try + attempt;
    exec::Job job =
        exec::seeded_job(exec::Interface(shader), {.seed = seed, .mipmaps = !options.for_lavapipe});
    if (options.for_lavapipe) level_sampler_arrays(job);
    job.wave_size = options.wave_size;
    job.step_limit = options.step_limit;
    try {
      auto trial =
          std::make_unique<Trial>(shader, std::move(job), options.for_lavapipe ? lavapipe_roughness : 1);
      if (trial->expected.is_defined()) return trial;
    } catch (const exec::ExecutionError& error) {
      if (error.cause != exec::ExecutionError::Cause::step_limit) throw;
    }
  }
  return nullptr;
}

exec::Job Trial::roomy_job() const {
  exec::Job roomy = job;
  roomy.step_limit *= 100;
  return roomy;
}

}  // namespace mezzo::test
