// Sampled inputs with the results that one build of a shader gives, against which other builds are judged.
#pragma once

#include "cli/precision/check/outputs.h"
#include "cli/precision/check/sampler.h"
#include "ir/exec/interpreter.h"

namespace mezzo::cli {

struct Sample {
  uint32_t batch = 0;  ///< An index into `Trial::batches`.
  uint32_t cell = 0;
  double error = 0;
};

struct OutputError {
  std::string name;
  double tolerance = 0;
  uint32_t samples = 0;
  uint32_t past_tolerance = 0;  ///< Those that are not finite included.
  uint32_t not_finite = 0;      ///< NaN, infinite or never finished, where the reference is finite.
  double median = 0;
  double worst = 0;               ///< Among finite samples.
  std::optional<Sample> witness;  ///< A sample that is typical of the failure, if the output fails.
};

/// A glance runs only the batches most likely to fail, so its no is final and its yes is not.
enum class Effort : uint8_t { glance, thorough };

class Trial {
 public:
  struct Batch {
    uint32_t number;  ///< For `Sampler::batch`.
    exec::Job job;
    std::vector<Reading> expected;  ///< By cell.
  };

  /// `options` must outlive this. Throws CompileError when there is nothing to compare.
  Trial(ir::Shader reference, const SampleOptions& options);
  Trial(const Trial&) = delete;

  /// For each output that the reference writes.
  std::vector<OutputError> compare(const ir::Shader& shader) const;
  /// Whether `compare` would find no failure. It stops at the first batch that settles that.
  bool accepts(const ir::Shader& shader, Effort effort) const;

  /// Nothing if the job passes its step limit.
  std::optional<exec::Result> run(const ir::Shader& shader, const exec::Job& job,
                                  exec::Watcher* watcher = nullptr) const;
  double tolerance_of(std::string_view output) const;

  const SampleOptions& options;
  const ir::Shader reference;
  const exec::Interface interface;
  const Sampler sampler;
  const Outputs outputs;
  std::vector<Batch> batches;
  uint64_t work = 0;  ///< The instructions that the reference ran, over all invocations.
  uint32_t invocations = 0;
  uint32_t unfinished = 0;  ///< Invocations that were left out, since the reference passed the step limit.

 private:
  void take_samples();
  void check_tolerance_names() const;
  /// Those of `count` batches, from position `first` in `order_`.
  std::vector<Sample> errors_of(const ir::Shader& shader, size_t first, size_t count) const;
  void put_faults_first(std::span<const Sample> samples) const;
  bool is_failure(uint32_t output, uint32_t past_tolerance, uint32_t not_finite) const;

  std::vector<double> tolerances_;       ///< By output.
  std::vector<uint32_t> sample_counts_;  ///< By output.
  mutable std::vector<uint32_t> order_;  ///< Of the batches: those that found faults before come first.
};

}  // namespace mezzo::cli
