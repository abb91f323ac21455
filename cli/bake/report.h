// What a bake tells its user: progress while it runs, and at the end each distinct message once.
#pragma once

#include <chrono>
#include <map>
#include <mutex>

#include "cli/bake/variants.h"
#include "cli/io/counted.h"

namespace mezzo::cli {

enum class Fate : uint8_t { compiled, cached, failed };

class BakeReport {
 public:
  /// Progress is shown only on a terminal.
  BakeReport(std::span<const Variant> variants, bool may_show_progress);

  /// Safe on any thread.
  void add(size_t variant, Fate fate, std::string messages);

  /// Clears the progress line. The order of the text does not depend on that of the calls to `add`.
  std::string finish();

  size_t count(Fate fate) const { return counts_[size_t(fate)]; }

 private:
  using Clock = std::chrono::steady_clock;
  using Message = std::pair<std::string, bool>;  ///< With whether it is a failure.

  void show_progress();
  std::string name_variants(const std::vector<size_t>& variants, bool failed) const;

  const std::span<const Variant> variants_;
  const bool shows_progress_;
  std::mutex mutex_;
  size_t counts_[3] = {};
  Clock::time_point next_progress_;
  std::map<Message, std::vector<size_t>> variants_by_message_;
};

}  // namespace mezzo::cli
