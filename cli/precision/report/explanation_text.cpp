// The source lines with their instructions in the margin, and under each, why anything in it stayed 32-bit.
#include <fmt/format.h>

#include <map>

#include "cli/precision/report/report.h"
#include "cli/precision/report/text.h"

namespace mezzo::cli {
namespace {

constexpr size_t longest_line = 160;

class ExplanationWriter {
 public:
  ExplanationWriter(const Subject& subject, const Explanation& explanation, bool colour)
      : subject_(subject),
        explanation_(explanation),
        colour_(colour),
        has_isa_(explanation.lowered.statistics && explanation.full.statistics) {}

  std::string write() const {
    std::string text =
        styled(printable(subject_.sources().files[0].name), Style::strong, colour_) + ": " + summary() + '\n';
    std::optional<uint16_t> file;
    for (const ExplainedLine& line : explanation_.lines) {
      if (file != line.loc.file) text += heading(*(file = line.loc.file));
      text += fmt::format("{:6}{} | {}\n", line.loc.line, margin(line),
                          printable(line.text.substr(0, longest_line)));
      if (subject_.language().has_precision()) text += reasons(line);
    }
    if (!has_isa_) return text;
    text += fmt::format("{:>6}{}\n\n", "all", margin(explanation_.total));
    return text +
           gain_table(*explanation_.full.statistics, "32-bit", *explanation_.lowered.statistics, "lowered",
                      colour_) +
           costliest();
  }

 private:
  std::string summary() const {
    if (!subject_.language().has_precision())
      return "precision qualifiers mean nothing in desktop OpenGL, so all is 32-bit";
    const auto& decisions = subject_.report().decisions;
    const auto count = std::ranges::count_if(decisions, may_be_lowered);
    const std::string text =
        fmt::format("{} of {} may run in 16 bits", count, counted(decisions.size(), "operation"));
    if (!has_isa_)
      return text + "; there is no ISA to measure: " +
             printable(explanation_.lowered.obstacle +
                       (explanation_.lowered.statistics ? explanation_.full.obstacle : ""));
    return fmt::format("{}; the margin counts gfx1030 instructions", text);
  }

  std::string heading(uint16_t file) const {
    const std::string columns = has_isa_ ? "  line 16-bit mixed 32-bit convert" : "  line mediump highp";
    return '\n' +
           styled(fmt::format("{} | {}", columns, printable(subject_.sources().files[file].name)),
                  Style::strong, colour_) +
           '\n';
  }

  std::string cell(size_t count, int width, Style style) const {
    return count ? styled(fmt::format("{:{}}", count, width), style, colour_)
                 : fmt::format("{:>{}}", ".", width);
  }

  std::string margin(const WidthCounts& counts) const {
    return cell(counts.half, 7, Style::added) + cell(counts.mixed, 6, Style::added) +
           cell(counts.full, 7, Style::plain) + cell(counts.conversions, 8, Style::removed);
  }

  std::string margin(const ExplainedLine& line) const {
    if (has_isa_) return margin(line.instructions);
    const size_t highp =
        std::ranges::count(line.operations, Outcome::full_by_rule, &ExplainedOperation::outcome);
    return cell(line.operations.size() - highp, 8, Style::added) + cell(highp, 6, Style::plain);
  }

  std::string cause_text(const frontend::PrecisionCause& cause, SourceLoc from) const {
    const bool is_elsewhere =
        cause.loc.known() && (cause.loc.line != from.line || cause.loc.file != from.file);
    return cause.text +
           (is_elsewhere ? fmt::format(" ({})", line_name(subject_.sources(), cause.loc, from.file)) : "");
  }

  std::string reason(const ExplainedOperation& operation, SourceLoc from) const {
    switch (operation.outcome) {
      case Outcome::full_by_rule: return "32-bit: " + cause_text(operation.decision->cause, from);
      case Outcome::full_by_cost: return "mediump, but no cheaper in 16 bits";
      case Outcome::full_for_range: return "mediump, with 32-bit steps that keep it in range";
      default: return "";
    }
  }

  /// A row for each reason, with the operations that it holds for.
  std::string reasons(const ExplainedLine& line) const {
    std::vector<std::pair<std::string, std::vector<std::string>>> groups;
    for (const ExplainedOperation& operation : line.operations) {
      std::string why = reason(operation, line.loc);
      if (why.empty()) continue;
      auto group = std::ranges::find(groups, why, &decltype(groups)::value_type::first);
      if (group == groups.end()) group = groups.insert(group, {why, {}});
      if (!std::ranges::contains(group->second, operation.decision->operation))
        group->second.push_back(operation.decision->operation);
    }
    const std::string indent =
        printable(line.text.substr(0, std::min(line.text.find_first_not_of(" \t"), longest_line)));
    std::string text;
    for (const auto& [why, operations] : groups) {
      std::string names;
      for (const std::string& name : operations) names += name + ' ';
      text += fmt::format("{:{}} | {}  {}\n", "", has_isa_ ? 34 : 20, indent,
                          styled(fmt::format("{} {}", '[' + names.substr(0, names.size() - 1) + ']', why),
                                 Style::note, colour_));
    }
    return text;
  }

  /// The highp declarations that keep the most operations at 32 bits.
  std::string costliest() const {
    std::map<uint32_t, size_t> counts;
    for (const frontend::PrecisionDecision& decision : subject_.report().decisions)
      if (!decision.lowered && decision.cause.declaration) ++counts[*decision.cause.declaration];
    if (counts.empty() || !subject_.language().has_precision()) return "";
    std::vector<std::pair<uint32_t, size_t>> sorted(counts.begin(), counts.end());
    std::ranges::stable_sort(sorted, std::greater(), &std::pair<uint32_t, size_t>::second);
    sorted.resize(std::min<size_t>(sorted.size(), 5));
    std::vector<std::vector<std::string>> rows{{"highp", "declared", "operations kept at 32 bits"}};
    for (const auto& [index, count] : sorted) {
      const frontend::PrecisionDeclaration& declaration = subject_.report().declarations[index];
      rows.push_back(
          {declaration_name(declaration),
           declaration.name.loc.known() ? line_name(subject_.sources(), declaration.name.loc) : "built in",
           std::to_string(count)});
    }
    return '\n' + table_text(rows, 2, colour_) + "--suggest tells which could be mediump.\n";
  }

  const Subject& subject_;
  const Explanation& explanation_;
  const bool colour_;
  const bool has_isa_;
};

}  // namespace

std::string explanation_text(const Subject& subject, const Explanation& explanation, bool colour) {
  return ExplanationWriter(subject, explanation, colour).write();
}

}  // namespace mezzo::cli
