// Each instruction keeps the position of the operation that it came from, which joins the two views.
#include "cli/precision/explanation.h"

#include <algorithm>
#include <map>

#include "cli/inspect/line_diff.h"
#include "ir/named_enum.h"

namespace mezzo::cli {
namespace {

using Position = std::tuple<uint16_t, uint32_t, uint16_t>;

/// The back end gives these 32-bit steps whatever they cost.
constexpr std::string_view wide_built_ins =
    "length, distance, normalize, pow, exp, sin, cos, tan, atan, sinh, cosh, tanh, asinh, acosh, atanh, mod, "
    "smoothstep, determinant, inverse";

Position position_of(SourceLoc loc) { return {loc.file, loc.line, loc.column}; }

WidthCounts counts_of(const rdna2::Instruction& instruction) {
  using rdna2::Work;
  const rdna2::Unit unit = info(instruction.opcode).unit;
  if (unit == rdna2::Unit::texture) return {.half = instruction.fields.d16};
  if (unit == rdna2::Unit::interpolation)
    return {.half = instruction.opcode == rdna2::Opcode::v_interp_p2_f16};
  const Work work = work_of(instruction.opcode);
  return {work >= Work::half, work == Work::mixed, work == Work::full, work == Work::conversion};
}

Outcome outcome_of(const frontend::PrecisionDecision& decision, const WidthCounts& counts) {
  if (!decision.lowered) return may_be_lowered(decision) ? Outcome::full_by_cost : Outcome::full_by_rule;
  if (counts.full && list_position(wide_built_ins, decision.operation)) return Outcome::full_for_range;
  if (counts.full > counts.half + counts.mixed) return Outcome::full_by_cost;
  return counts.mixed > counts.half ? Outcome::mixed : counts.half ? Outcome::half : Outcome::no_code;
}

void add_texts(const SourceMap& sources, std::vector<ExplainedLine>& lines) {
  std::vector<std::vector<std::string_view>> texts;
  for (const SourceFile& file : sources.files) texts.push_back(split_lines(file.text));
  for (ExplainedLine& line : lines) {
    const Renumbering origin =
        sources.files[line.loc.file].renumbered.value_or(Renumbering{line.loc.file, 0});
    const auto index = size_t(line.loc.line + origin.shift - 1);
    if (index < texts[origin.file].size()) line.text = texts[origin.file][index];
    line.text = line.text.substr(0, line.text.find('\r'));
  }
}

}  // namespace

WidthCounts& WidthCounts::operator+=(const WidthCounts& other) {
  return *this = {half + other.half, mixed + other.mixed, full + other.full, conversions + other.conversions};
}

Explanation explain(const Subject& subject) {
  Explanation explanation{.lowered = subject.build_isa(MediumpMode::bits16),
                          .full = subject.build_isa(MediumpMode::bits32)};
  std::map<Position, WidthCounts> by_operation;
  std::map<Position, ExplainedLine> by_line;
  const auto line_at = [&](SourceLoc loc) -> ExplainedLine& {
    loc.column = 0;
    return by_line.try_emplace(position_of(loc), ExplainedLine{loc}).first->second;
  };
  for (const rdna2::Instruction& instruction : explanation.lowered.assembly.instructions) {
    const WidthCounts counts = counts_of(instruction);
    explanation.total += counts;
    if (!counts.any() || !instruction.loc.known()) continue;
    by_operation[position_of(instruction.loc)] += counts;
    line_at(instruction.loc).instructions += counts;
  }
  for (const frontend::PrecisionDecision& decision : subject.report().decisions)
    if (decision.loc.known())
      line_at(decision.loc)
          .operations.push_back({&decision, outcome_of(decision, by_operation[position_of(decision.loc)])});
  for (auto& [position, line] : by_line) explanation.lines.push_back(std::move(line));
  add_texts(subject.sources(), explanation.lines);
  return explanation;
}

}  // namespace mezzo::cli
