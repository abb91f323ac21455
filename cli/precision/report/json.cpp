// The reports as JSON; docs/mediump.md describes the fields.
#include <nlohmann/json.hpp>

#include "cli/precision/report/report.h"
#include "cli/stats/figures.h"

namespace mezzo::cli {
namespace {

using Object = nlohmann::ordered_json;

/// Raise it when a field changes its meaning. New fields need no new version.
constexpr int format_version = 1;

constexpr std::string_view outcome_names = "16, mixed, 32, 32_by_cost, 32_for_range, no_code";
constexpr std::string_view reason_names =
    "declaration, constant, shift, counter, cost, built_in, sized_type, no_context";
constexpr std::string_view kind_names =
    "variable, constant, parameter, result, member, input, output, uniform, sampler, built_in";

std::string dump(const Object& json, int indent) {
  return json.dump(indent, ' ', false, Object::error_handler_t::replace);
}

template <class Items, class Convert>
Object list_of(const Items& items, Convert convert) {
  Object list = Object::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

Object figures_of(const std::optional<rdna2::Statistics>& statistics) {
  Object json;
  for (const Figure& figure : figures())
    if (statistics) json[std::string(figure.name)] = figure.of(*statistics);
  return json;
}

Object counts_of(const WidthCounts& counts) {
  return {
      {"16", counts.half}, {"mixed", counts.mixed}, {"32", counts.full}, {"conversions", counts.conversions}};
}

Object error_of(const OutputError& error) {
  return {{"name", error.name},
          {"passes", !error.witness},
          {"samples", error.samples},
          {"median_error", error.median},
          {"worst_error", error.worst},
          {"tolerance", error.tolerance},
          {"past_tolerance", error.past_tolerance},
          {"not_finite", error.not_finite}};
}

Object gain_of(const rdna2::Statistics& before, const rdna2::Statistics& after) {
  return {{"instructions", int64_t(before.instructions) - after.instructions},
          {"vgprs", int64_t(before.vgprs) - after.vgprs}};
}

class JsonWriter {
 public:
  explicit JsonWriter(const Subject& subject) : subject_(subject) {}

  Object explanation(const Explanation& found) const {
    Object json{{"lowered", figures_of(found.lowered.statistics)},
                {"full", figures_of(found.full.statistics)}};
    if (!found.lowered.statistics) json["no_isa"] = found.lowered.obstacle;
    json["lines"] = list_of(found.lines, [&](const ExplainedLine& line) {
      return located(
          line.loc,
          {{"text", line.text},
           {"instructions", found.lowered.statistics ? counts_of(line.instructions) : Object()},
           {"operations", list_of(line.operations, [&](const auto& each) { return operation(each); })}});
    });
    return json;
  }

  Object check(const CheckResult& result) const {
    return {{"passes", result.passes()},
            {"samples", result.invocations},
            {"unfinished", result.unfinished},
            {"unranged_inputs", result.unranged_inputs},
            {"outputs", list_of(result.errors, error_of)},
            {"faults", list_of(result.faults, [&](const Fault& each) { return fault(each); })},
            {"mend", declarations(result.mend)}};
  }

  Object suggestions(const Suggestions& found) const {
    const auto paying = [&](const Suggestion& suggestion) {
      Object json = declaration(suggestion.declaration);
      json["gain_alone"] = gain_of(*found.present.statistics, suggestion.alone);
      json["gain_after_others"] = gain_of(suggestion.without, *found.suggested.statistics);
      return json;
    };
    return {{"fails_already", found.fails_already},
            {"declarations", list_of(found.paying, paying)},
            {"present", figures_of(found.present.statistics)},
            {"suggested", figures_of((found.paying.empty() ? found.present : found.suggested).statistics)},
            {"outputs", list_of(found.errors, error_of)},
            {"no_gain", declarations(found.idle)},
            {"past_tolerance", declarations(found.needed)},
            {"unranged_inputs", found.unranged_inputs}};
  }

 private:
  Object located(SourceLoc loc, const Object& fields) const {
    Object json = loc.known() ? Object{{"file", subject_.sources().files[loc.file].name}, {"line", loc.line}}
                              : Object::object();
    if (loc.column) json["column"] = loc.column;
    json.update(fields);
    return json;
  }

  Object declaration(uint32_t index) const {
    const frontend::PrecisionDeclaration& declared = subject_.report().declarations[index];
    return located(declared.name.loc,
                   {{"name", declared.name.name}, {"kind", list_item(kind_names, unsigned(declared.kind))}});
  }

  Object declarations(const DeclarationSet& set) const {
    return list_of(set, [&](uint32_t index) { return declaration(index); });
  }

  Object operation(const ExplainedOperation& explained) const {
    const frontend::PrecisionDecision& decision = *explained.decision;
    Object cause = decision.cause.declaration ? declaration(*decision.cause.declaration)
                                              : located(decision.cause.loc, Object::object());
    cause.update({{"reason", list_item(reason_names, unsigned(decision.cause.reason))},
                  {"text", decision.cause.text}});
    return {{"column", decision.loc.column},
            {"operation", decision.operation},
            {"type", decision.type},
            {"may_be_lowered", may_be_lowered(decision)},
            {"runs_at", list_item(outcome_names, unsigned(explained.outcome))},
            {"cause", cause}};
  }

  Object event(const Event& found) const {
    return located(found.loc, {{"kind", name_of(found.kind)}, {"message", found.message}});
  }

  Object fault(const Fault& found) const {
    Object json = event(found.culprit.cause);
    if (found.culprit.consequence) json["consequence"] = event(*found.culprit.consequence);
    json.update({{"output", found.output},
                 {"at_16_bits", found.actual ? Object::parse(*found.actual) : Object()},
                 {"at_32_bits", Object::parse(found.expected)},
                 {"inputs", found.inputs ? Object::parse(inputs_file_text(*found.inputs)) : Object()},
                 {"run_options", found.run_options}});
    return json;
  }

  const Subject& subject_;
};

}  // namespace

std::string findings_json(const Subject& subject, const Findings& findings) {
  const JsonWriter writer(subject);
  Object json{{"file", subject.sources().files[0].name},
              {"stage", stage_extension(subject.language().stage)}};
  if (findings.explanation) json.update(writer.explanation(*findings.explanation));
  if (findings.check) json["check"] = writer.check(*findings.check);
  if (findings.suggestions) json["suggest"] = writer.suggestions(*findings.suggestions);
  return dump(json, -1);
}

std::string precision_json(const std::vector<std::string>& shaders) {
  const Object list = list_of(shaders, [](const std::string& text) { return Object::parse(text); });
  return dump({{"version", format_version}, {"shaders", list}}, 2) + '\n';
}

}  // namespace mezzo::cli
