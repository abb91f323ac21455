#include "cli/bake/report.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "cli/io/diagnostic_text.h"
#include "cli/io/output.h"

namespace mezzo::cli {
namespace {

constexpr std::string_view clear_line = "\r\x1b[K";

bool is_on_terminal() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) && (!terminal || std::string_view(terminal) != "dumb");
}

}  // namespace

BakeReport::BakeReport(std::span<const Variant> variants, bool may_show_progress)
    : variants_(variants), shows_progress_(may_show_progress && is_on_terminal()) {}

void BakeReport::add(size_t variant, Fate fate, std::string messages) {
  const std::lock_guard lock(mutex_);
  ++counts_[size_t(fate)];
  if (!messages.empty()) variants_by_message_[{std::move(messages), fate == Fate::failed}].push_back(variant);
  if (shows_progress_) show_progress();
}

void BakeReport::show_progress() {
  const Clock::time_point now = Clock::now();
  if (now < next_progress_) return;
  next_progress_ = now + std::chrono::milliseconds(100);
  const size_t failed = count(Fate::failed), done = count(Fate::compiled) + count(Fate::cached) + failed;
  write_messages(fmt::format("{}[{}/{}] baking{}", clear_line, done, variants_.size(),
                             failed ? fmt::format(", {} failed", failed) : ""));
}

std::string BakeReport::name_variants(const std::vector<size_t>& variants, bool failed) const {
  constexpr size_t most_named = 20;
  if (!failed) {
    const std::string others =
        variants.size() > 1 ? ", and " + counted(variants.size() - 1, "other variant") : "";
    return program_message(Severity::note, fmt::format("in {}{}", variants_[variants[0]].label(), others));
  }
  std::string text;
  for (size_t at = 0; at < std::min(variants.size(), most_named); ++at)
    text += program_error("failed to bake " + variants_[variants[at]].label());
  if (variants.size() > most_named)
    text += program_message(
        Severity::note,
        fmt::format("and {} more in the same way; the index lists them all", variants.size() - most_named));
  return text;
}

std::string BakeReport::finish() {
  if (shows_progress_) write_messages(clear_line);
  // Errors come last, where the user looks.
  std::map<std::pair<bool, size_t>, std::string> ordered;
  for (auto& [message, variants] : variants_by_message_) {
    std::ranges::sort(variants);
    ordered[{message.second, variants[0]}] = message.first + name_variants(variants, message.second);
  }
  std::string text;
  for (const auto& each : ordered) text += each.second;
  return text;
}

}  // namespace mezzo::cli
