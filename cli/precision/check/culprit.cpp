#include "cli/precision/check/culprit.h"

#include <fmt/format.h>

#include <cmath>

#include "cli/precision/check/rounding.h"

namespace mezzo::cli {
namespace {

using ir::Id;
using ir::Op;

/// The distance between 16-bit floats around `number`.
double spacing_at(double number) { return std::ldexp(1, std::max(std::ilogb(number), -14) - 10); }

class Bisection {
 public:
  Bisection(const Subject& subject, const Trial& trial, const ir::Shader& probe, const Reproducer& reproducer)
      : subject_(subject),
        trial_(trial),
        probe_(probe),
        code_(probe.entry()),
        reproducer_(reproducer),
        job_(reproducer.job) {
    job_.step_limit *= 4;  // The probe has more instructions.
  }

  Culprit run() const {
    const double error = error_up_to(code_.size());
    if (error == 0) return {unexplained()};
    // An output that is wholly wrong is already broken, though it may go on to overflow.
    const double wholly_wrong =
        std::max(0.5, trial_.tolerance_of(reproducer_.outputs.names[reproducer_.cell.output]));
    const Id site = first_to_reach(std::min(error / 2, wholly_wrong));
    const Rounder before = observe(site, site), after = observe(site, site + 1),
                  whole = observe(site, code_.size());
    Culprit culprit{cause(site, before, after)};
    const std::optional<Rounding>& later = whole.first_nan ? whole.first_nan : whole.first_infinity;
    const bool adds_news = whole.first_nan || culprit.cause.kind != FaultKind::overflow;
    if (later && adds_news) culprit.consequence = consequence(*later);
    return culprit;
  }

 private:
  double error_with(Rounder& rounder) const try {
    const exec::Result result = exec::interpret(probe_, job_, {.watcher = &rounder});
    const Outputs& outputs = reproducer_.outputs;
    return outputs.error(reproducer_.cell, reproducer_.expected, outputs.read(reproducer_.cell, job_, result))
        .value_or(0);
  } catch (const exec::ExecutionError& error) {
    if (error.cause != exec::ExecutionError::Cause::step_limit) throw;
    return INFINITY;
  }

  double error_up_to(Id end) const {
    Rounder rounder(end, trial_.options.flushes);
    return error_with(rounder);
  }

  static Event unexplained() {
    return {FaultKind::drift, {}, "the results differ, but no one operation explains it"};
  }

  Id first_to_reach(double error) const {
    Id sound = 0, faulty = code_.size();
    while (faulty - sound > 1) {
      const Id middle = sound + (faulty - sound) / 2;
      (error_up_to(middle) >= error ? faulty : sound) = middle;
    }
    return sound;
  }

  Rounder observe(Id site, Id end) const {
    Rounder rounder(end, trial_.options.flushes);
    const Outputs::Cell& cell = reproducer_.cell;
    rounder.observe(site,
                    reproducer_.outputs.is_per_invocation(cell) ? std::optional(cell.index) : std::nullopt);
    error_with(rounder);
    return rounder;
  }

  bool is_constant(Id id) const {
    return code_[id].op == Op::bitcast && code_[id].imm == rounding_point &&
           code_.operands(id)[0].is_constant();
  }

  /// What the source calls an instruction.
  std::string subject_of(Id id) const {
    const ir::Inst& inst = code_[id];
    if (is_constant(id)) return "a constant";
    if (inst.op == Op::load || (inst.op == Op::bitcast && inst.imm == rounding_point))
      return inst.name ? fmt::format("'{}'", probe_.names[inst.name]) : "an argument or result";
    const auto& decisions = subject_.report().decisions;
    const auto decision =
        std::ranges::find(decisions.rbegin(), decisions.rend(), inst.loc, &frontend::PrecisionDecision::loc);
    return decision == decisions.rend() ? "an operation" : fmt::format("'{}'", decision->operation);
  }

  /// In a loop, small roundings add up. The lane and invocation that end furthest from 32 bits show that.
  static std::optional<std::string> accumulation(const Rounder& before, const Rounder& after) {
    std::optional<std::string> text;
    double furthest = 2 * std::abs(after.gravest->rounded - after.gravest->exact);
    for (size_t index = 0; index < std::min(before.histories.size(), after.histories.size()); ++index) {
      const Rounder::History &right = before.histories[index], &given = after.histories[index];
      for (unsigned lane = 0; given.executions > 1 && lane < 4; ++lane) {
        if (!(std::abs(given.last[lane] - right.last[lane]) > furthest)) continue;
        furthest = std::abs(given.last[lane] - right.last[lane]);
        text = fmt::format("after {} steps it is at {:g}, where 32 bits reach {:g}", right.executions,
                           given.last[lane], right.last[lane]);
      }
    }
    return text;
  }

  std::string drift(const Rounding& rounding) const {
    const Op op = code_[rounding.id].op;
    const std::string spacing =
        fmt::format("16-bit floats are {:.2g} apart there", spacing_at(rounding.exact));
    for (size_t kept = 0; (op == Op::fadd || op == Op::fsub) && kept < 2; ++kept)
      if (std::abs(rounding.operands[kept]) == std::abs(rounding.rounded))
        return fmt::format("{:g} vanishes beside {:g}, since {}", rounding.operands[1 - kept],
                           rounding.operands[kept], spacing);
    return fmt::format("{:.7g} becomes {:.7g}, since {}", rounding.exact, rounding.rounded, spacing);
  }

  Event cause(Id site, const Rounder& before, const Rounder& after) const {
    if (!after.gravest) return unexplained();
    const Rounding& rounding = *after.gravest;
    const auto event = [&](FaultKind kind, std::string_view verb, const std::string& detail) {
      return Event{kind, code_[site].loc,
                   fmt::format("{} {} in 16 bits: {}", subject_of(site), verb, detail)};
    };
    if (code_[site].type.is_int())
      return event(FaultKind::overflow, "overflows",
                   fmt::format("{:.0f} wraps to {:.0f}", rounding.exact, rounding.rounded));
    if (rounding.overflows())
      return event(FaultKind::overflow, "overflows", fmt::format("{:g} is past 65504", rounding.exact));
    if (rounding.vanishes())
      return event(FaultKind::underflow, "underflows", fmt::format("{:g} becomes zero", rounding.exact));
    return event(FaultKind::drift, "drifts", accumulation(before, after).value_or(drift(rounding)));
  }

  Event consequence(const Rounding& rounding) const {
    std::string operands;
    for (const double operand : rounding.operands)
      operands += fmt::format("{}{:g}", operands.empty() ? "" : ", ", operand);
    const bool is_nan = std::isnan(rounding.rounded);
    return {is_nan ? FaultKind::nan : FaultKind::overflow, code_[rounding.id].loc,
            fmt::format("then {} gives {} for ({})", subject_of(rounding.id), is_nan ? "NaN" : "infinity",
                        operands)};
  }

  const Subject& subject_;
  const Trial& trial_;
  const ir::Shader& probe_;
  const ir::Function& code_;
  const Reproducer& reproducer_;
  exec::Job job_;
};

}  // namespace

CulpritFinder::CulpritFinder(const Subject& subject, const Trial& trial)
    : subject_(subject), trial_(trial), probe_(with_rounding_points(subject.unsimplified())) {}

Culprit CulpritFinder::find(const Reproducer& reproducer) const {
  return Bisection(subject_, trial_, probe_, reproducer).run();
}

}  // namespace mezzo::cli
