#include "cli/precision/check/trial.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <ranges>

#include "cli/driver/parallel.h"
#include "cli/run/flush_denormals.h"
#include "ir/diagnostics.h"

namespace mezzo::cli {
namespace {

constexpr double default_tolerance = 0.01;
constexpr uint32_t default_samples = 4096;
/// Enough to meet each kind of batch several times, or for a very slow shader, once.
constexpr uint32_t usual_batches = 32, fewest_batches = 4;
/// Unless the user names a number of samples, there are no more once they have taken this many instructions.
constexpr uint64_t work_budget = 3'000'000;
constexpr uint64_t most_bytes = 256 << 20;
constexpr uint32_t most_unfinished_in_a_row = 4;

/// Inputs at their edges coincide, which can make a vector zero. What a shader makes of the NaN that follows
/// is undefined at any width, even where a clamp hides it.
class NanSpotter final : public exec::Watcher {
 public:
  explicit NanSpotter(uint32_t invocations) : met_nan(invocations) {}

  void computed(const exec::Step& step, ir::Value& value) override {
    for (unsigned lane = 0; value.type.is_float() && lane < value.type.lanes(); ++lane)
      if (!step.invocation.is_helper && std::isnan(value.as_float(lane)))
        met_nan[step.invocation.index] = true;
  }

  std::vector<bool> met_nan;
};

uint32_t invocations_of(const exec::Job& job, const ir::Shader& shader) {
  if (job.stage != Stage::compute) return job.invocation_count();
  uint32_t count = 1;
  for (unsigned axis = 0; axis < 3; ++axis)
    count *= job.dispatch.groups[axis] * shader.modes.workgroup_size[axis];
  return count;
}

uint64_t bytes_of(const exec::Resources& resources) {
  uint64_t bytes = 0;
  for (const exec::Buffer& buffer : resources.buffers) bytes += buffer.bytes.size();
  for (const exec::BoundImage& bound : resources.images)
    bytes += bound.image.texels.size() * sizeof(exec::Words4);
  return bytes;
}

void summarize(std::span<const Sample> sorted, OutputError& error) {
  const auto past = std::ranges::upper_bound(sorted, error.tolerance, {}, &Sample::error);
  const auto broken = std::ranges::lower_bound(sorted, double(INFINITY), {}, &Sample::error);
  error.past_tolerance = uint32_t(sorted.end() - past);
  error.not_finite = uint32_t(sorted.end() - broken);
  if (broken != sorted.begin()) {
    error.median = sorted[(broken - sorted.begin()) / 2].error;
    error.worst = broken[-1].error;
  }
  // The very worst may be a threshold that flipped, which says nothing of why the others are wrong.
  if (past != sorted.end()) error.witness = error.not_finite ? *broken : past[error.past_tolerance * 3 / 4];
}

}  // namespace

Trial::Trial(ir::Shader shader, const SampleOptions& options)
    : options(options),
      reference(std::move(shader)),
      interface(reference),
      sampler(interface, options),
      outputs(interface, sampler.batch(0)) {
  if (options.names_must_match) check_tolerance_names();
  for (const std::string& name : outputs.names) tolerances_.push_back(tolerance_of(name));
  take_samples();
  sample_counts_.resize(outputs.names.size());
  for (const Batch& batch : batches)
    for (size_t index = 0; const Outputs::Cell& cell : outputs.cells) {
      const Reading& expected = batch.expected[index++];
      sample_counts_[cell.output] += outputs.error(cell, expected, expected).has_value();
    }
  order_.resize(batches.size());
  std::ranges::iota(order_, 0);
}

void Trial::check_tolerance_names() const {
  for (const NamedTolerance& given : options.tolerances)
    if (!given.name.empty() && !std::ranges::contains(outputs.names, given.name))
      throw CompileError({},
                         fmt::format("a tolerance names '{}', which is no output of the shader", given.name));
}

double Trial::tolerance_of(std::string_view output) const {
  for (const std::string_view name : {output, std::string_view()})
    for (const auto& given : std::views::reverse(options.tolerances))
      if (given.name == name) return given.tolerance;
  return default_tolerance;
}

void Trial::take_samples() {
  uint64_t bytes = 0;
  const auto wants_more = [&](uint32_t number) {
    if (bytes > most_bytes) return false;
    if (options.count) return invocations + unfinished < *options.count;
    if (number < usual_batches) return number < fewest_batches || work < 5 * work_budget;
    return invocations < default_samples && work < work_budget;
  };
  for (uint32_t number = 0; wants_more(number); ++number) {
    Batch batch{number, sampler.batch(number)};
    const uint32_t count = invocations_of(batch.job, reference);
    NanSpotter spotter(count);
    const std::optional<exec::Result> result =
        run(reference, batch.job, is_at_edges(number) ? &spotter : nullptr);
    work += count * (result ? result->steps : options.step_limit);
    (result ? invocations : unfinished) += count;
    if (!result && batches.empty() && number + 1 == most_unfinished_in_a_row) break;
    if (!result) continue;
    for (const Outputs::Cell& cell : outputs.cells) {
      Reading& expected = batch.expected.emplace_back(outputs.read(cell, batch.job, *result));
      expected.value.undefined |= outputs.is_per_invocation(cell) && spotter.met_nan[cell.index];
    }
    // A build that runs this much longer than the reference has a loop that does not end.
    batch.job.step_limit = 8 * result->steps + 20'000;
    bytes += bytes_of(batch.job.resources) + batch.expected.size() * sizeof(Reading);
    batches.push_back(std::move(batch));
  }
  if (batches.empty())
    throw CompileError({}, fmt::format("no sample ended within {} instructions; give a --range to what "
                                       "bounds the loops, or raise --max-steps",
                                       options.step_limit));
}

std::optional<exec::Result> Trial::run(const ir::Shader& shader, const exec::Job& job,
                                       exec::Watcher* watcher) const try {
  DenormalFlusher flusher;
  const bool flushes = options.flushes && &shader != &reference;
  return exec::interpret(shader, job, {.watcher = flushes ? &flusher : watcher});
} catch (const exec::ExecutionError& error) {
  if (error.cause != exec::ExecutionError::Cause::step_limit) throw;
  return std::nullopt;
}

std::vector<Sample> Trial::errors_of(const ir::Shader& shader, size_t first, size_t count) const {
  std::vector<std::vector<Sample>> by_batch(count);
  std::vector<std::exception_ptr> faults(count);
  for_each_in_parallel(count, options.threads, [&](size_t position) {
    const uint32_t index = order_[first + position];
    const Batch& batch = batches[index];
    try {
      const std::optional<exec::Result> result = run(shader, batch.job);
      for (uint32_t number = 0; number < outputs.cells.size(); ++number) {
        const Outputs::Cell& cell = outputs.cells[number];
        const Reading& expected = batch.expected[number];
        if (const auto error =
                outputs.error(cell, expected, result ? outputs.read(cell, batch.job, *result) : expected))
          by_batch[position].push_back({index, number, result ? *error : INFINITY});
      }
    } catch (...) {
      faults[position] = std::current_exception();
    }
  });
  std::vector<Sample> samples;
  for (size_t position = 0; position < count; ++position) {
    if (faults[position]) std::rethrow_exception(faults[position]);
    samples.append_range(by_batch[position]);
  }
  return samples;
}

bool Trial::is_failure(uint32_t output, uint32_t past_tolerance, uint32_t not_finite) const {
  return not_finite > 0 || past_tolerance > options.outliers * sample_counts_[output];
}

std::vector<OutputError> Trial::compare(const ir::Shader& shader) const {
  std::vector<Sample> samples = errors_of(shader, 0, batches.size());
  put_faults_first(samples);
  const auto output_of = [&](const Sample& sample) { return outputs.cells[sample.cell].output; };
  std::ranges::sort(samples, {}, [&](const Sample& sample) {
    return std::tuple(output_of(sample), sample.error, sample.batch, sample.cell);
  });
  std::vector<OutputError> errors;
  for (uint32_t output = 0; output < outputs.names.size(); ++output) {
    const auto own = std::ranges::equal_range(samples, output, {}, output_of);
    if (own.empty()) continue;
    OutputError& error =
        errors.emplace_back(outputs.names[output], tolerances_[output], uint32_t(own.size()));
    summarize(own, error);
    if (!is_failure(output, error.past_tolerance, error.not_finite)) error.witness.reset();
  }
  return errors;
}

void Trial::put_faults_first(std::span<const Sample> samples) const {
  std::vector<size_t> faults(batches.size());
  for (const Sample& sample : samples)
    if (sample.error > tolerances_[outputs.cells[sample.cell].output])
      faults[sample.batch] += std::isinf(sample.error) ? outputs.cells.size() : 1;
  std::ranges::stable_sort(order_, std::greater(), [&](uint32_t batch) { return faults[batch]; });
}

bool Trial::accepts(const ir::Shader& shader, Effort effort) const {
  const size_t end = effort == Effort::glance ? (batches.size() + 7) / 8 : batches.size();
  std::vector<uint32_t> past(outputs.names.size());
  std::vector<Sample> faulty;
  bool fails = false;
  for (size_t first = 0, count = 0; first < end && !fails; first += count) {
    count = std::min(std::max<size_t>(first, 2), end - first);
    for (const Sample& sample : errors_of(shader, first, count)) {
      const uint32_t output = outputs.cells[sample.cell].output;
      if (sample.error <= tolerances_[output]) continue;
      faulty.push_back(sample);
      fails |= is_failure(output, ++past[output], std::isinf(sample.error));
    }
  }
  put_faults_first(faulty);
  return !fails;
}

}  // namespace mezzo::cli
