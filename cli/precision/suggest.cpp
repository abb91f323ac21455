#include "cli/precision/suggest.h"

#include "cli/precision/check/check.h"

namespace mezzo::cli {
namespace {

/// Lower is better. Code that could not be built is worst.
std::pair<uint32_t, uint32_t> cost_of(const std::optional<rdna2::Statistics>& statistics) {
  return statistics ? std::pair(statistics->instructions, statistics->vgprs)
                    : std::pair(UINT32_MAX, UINT32_MAX);
}

/// Advice must be more careful than a check. Rounding that hardly shows in a small texture blurs a large one,
/// and a position or depth that is off by a hundredth is far off.
SampleOptions stricter(SampleOptions options) {
  options.texture_size = {512, 2, 1};
  options.names_must_match = options.flushes = false;
  options.tolerances.insert(options.tolerances.begin(), {{"gl_Position", 1e-5}, {"gl_FragDepth", 1e-5}});
  return options;
}

class Advisor {
 public:
  Advisor(const Subject& subject, const Trial& trial, const ir::Shader& lowered)
      : subject_(subject),
        trial_(trial),
        strict_options_(stricter(trial.options)),
        strict_(lowered, strict_options_),
        fails_already_(!trial.accepts(lowered, Effort::thorough)) {}

  Suggestions run() const {
    Suggestions found{fails_already_, subject_.build_isa(MediumpMode::bits16)};
    const DeclarationSet highp = subject_.declared(true);
    const DeclarationSet safe =
        take_passing(highp, [&](const DeclarationSet& set, Effort effort) { return is_safe(set, effort); });
    DeclarationSet paying = found.present.statistics ? without_idle(safe) : DeclarationSet();
    // Roundings can cancel, so a part of a safe set need not be safe.
    if (paying != safe && !paying.empty() && !is_safe(paying, Effort::thorough)) paying = safe;
    found.suggested = subject_.build_isa(MediumpMode::bits16, paying);
    if (cost_of(found.suggested.statistics) >= cost_of(found.present.statistics)) paying.clear();

    for (const uint32_t declaration : paying)
      found.paying.push_back({declaration, measure({declaration}).value_or(*found.present.statistics),
                              measure(without(paying, {declaration})).value_or(*found.present.statistics)});
    std::ranges::stable_sort(found.paying, std::greater(),
                             [](const Suggestion& suggestion) { return cost_of(suggestion.without); });
    if (!paying.empty()) found.errors = trial_.compare(subject_.runnable(MediumpMode::bits16, paying));
    found.idle = without(safe, paying);
    found.needed = without(highp, safe);
    found.unranged_inputs = trial_.sampler.unranged_inputs();
    return found;
  }

 private:
  bool is_safe(const DeclarationSet& set, Effort effort) const {
    const ir::Shader shader = subject_.runnable(MediumpMode::bits16, set);
    return strict_.accepts(shader, effort) && (fails_already_ || trial_.accepts(shader, effort));
  }

  std::optional<rdna2::Statistics> measure(const DeclarationSet& set) const {
    return subject_.build_isa(MediumpMode::bits16, set).statistics;
  }

  /// Taking one out can leave another idle, so this repeats.
  DeclarationSet without_idle(DeclarationSet set) const {
    auto best = cost_of(measure(set));
    const auto costs_no_more = [&](const DeclarationSet& idle) {
      const auto cost = cost_of(measure(without(set, idle)));
      best = std::min(best, cost);
      return cost == best;
    };
    for (DeclarationSet idle; !(idle = take_accepted(set, costs_no_more)).empty();) set = without(set, idle);
    return set;
  }

  const Subject& subject_;
  const Trial& trial_;
  const SampleOptions strict_options_;
  const Trial strict_;  ///< Its reference is the shader as it is, at 16 bits.
  const bool fails_already_;
};

}  // namespace

Suggestions suggest(const Subject& subject, const Trial& trial, const ir::Shader& lowered) {
  return Advisor(subject, trial, lowered).run();
}

}  // namespace mezzo::cli
