// Gathers what the page shows as JSON. Its script puts shader text only into text nodes, and no `<` of that
// text reaches the page, so nothing in a shader can close the data's element.
#include "cli/inspect/html_report.h"

#include <nlohmann/json.hpp>
#include <unordered_map>

#include "cli/driver/emit_isa.h"
#include "cli/inspect/line_diff.h"
#include "cli/stats/figures.h"
#include "frontend/precision/report.h"

namespace mezzo::cli {
namespace {

using nlohmann::json;

constexpr std::string_view page =
#include "generated/report_page.inc"
    ;
constexpr std::string_view data_mark = "REPORT_DATA";

class ReportData {
 public:
  explicit ReportData(const SourceMap& sources) {
    for (const SourceFile& file : sources.files) {
      const std::vector<std::string_view> lines = split_lines(file.text);
      files_.push_back({data_["source"].size() + 1, lines.size()});
      data_["headings"].push_back(data_["source"].size());
      data_["source"].push_back(file.name);
      for (std::string_view line : lines) data_["source"].push_back(line);
    }
  }

  void add_precision(const frontend::PrecisionReport& report) {
    for (const frontend::PrecisionDecision& decision : report.decisions)
      data_["decisions"].push_back({{"row", row_of(decision.loc)},
                                    {"what", decision.type + ' ' + decision.operation},
                                    {"lowered", decision.lowered},
                                    {"why", decision.cause.text},
                                    {"cause", row_of(decision.cause.loc)}});
  }

  void add_diagnostics(const Diagnostics& diagnostics) {
    for (const Diagnostic& diagnostic : diagnostics.all())
      if (diagnostic.severity == Severity::warning)
        data_["warnings"].push_back({{"row", row_of(diagnostic.loc)}, {"text", diagnostic.message}});
  }

  void add_steps(const std::vector<PassLog::Step>& steps) {
    data_["shownStep"] = 0;
    for (const auto& [name, listing] : steps) {
      // The page opens on the optimized IR, before the back end takes it apart.
      if (listing.text.starts_with("shader ") && listing.text.find(" optimized") > listing.text.find('\n'))
        data_["shownStep"] = data_["steps"].size();
      data_["steps"].push_back(listing_data(name, listing));
    }
  }

  void add_isa(const rdna2::Compiled& compiled, const std::vector<rdna2::machine::LiveRegisters>& live,
               const Listing& listing) {
    data_["isa"] = listing_data("isa", listing);
    for (const auto [vgprs, sgprs] : live) data_["vgprs"].push_back(vgprs), data_["sgprs"].push_back(sgprs);
    const rdna2::Statistics statistics = measure(compiled.assembly, compiled.metadata);
    for (const Figure& figure : figures())
      data_["statistics"].push_back(
          {{"name", figure.name}, {"value", figure.of(statistics)}, {"part", figure.is_part}});
  }

  void explain_missing_isa(std::string_view reason) { data_["noIsa"] = reason; }

  std::string script_text() const {
    std::string text;
    for (const char c : data_.dump(-1, ' ', false, json::error_handler_t::replace))
      c == '<' ? text += "\\u003c" : text += c;
    return text;
  }

 private:
  // The source pane shows the files one after another, each under a heading. -1 is no row.
  int64_t row_of(SourceLoc loc) const {
    const bool is_shown = loc.known() && loc.file < files_.size() && loc.line <= files_[loc.file].line_count;
    return is_shown ? int64_t(files_[loc.file].first_row + loc.line - 1) : -1;
  }

  // Most lines live through many passes, so each distinct one is stored once.
  json listing_data(std::string_view name, const Listing& listing) {
    json lines = json::array(), rows = json::array();
    for (const std::string_view line : split_lines(listing.text)) {
      const auto [known, is_new] = line_numbers_.try_emplace(line, line_numbers_.size());
      if (is_new) data_["texts"].push_back(line);
      rows.push_back(lines.size() < listing.origins.size() ? row_of(listing.origins[lines.size()]) : -1);
      lines.push_back(known->second);
    }
    return {{"name", name}, {"lines", std::move(lines)}, {"rows", std::move(rows)}};
  }

  struct File {
    size_t first_row;
    size_t line_count;
  };

  json data_ = {{"source", json::array()},
                {"decisions", json::array()},
                {"warnings", json::array()},
                {"statistics", json::array()}};
  std::vector<File> files_;
  std::unordered_map<std::string_view, size_t> line_numbers_;
};

}  // namespace

std::string html_report(Compilation& compilation) {
  std::vector<PassLog::Step> steps;
  frontend::PrecisionReport precision;
  std::vector<rdna2::machine::LiveRegisters> live;
  std::optional<rdna2::Compiled> compiled;
  std::string refusal;
  compilation.log.steps = &steps;
  try {
    compiled = compile_to_isa(compilation, {&precision, &live});
  } catch (const CompileError& error) {
    if (steps.empty()) throw;
    refusal = error.what();
  }
  compilation.log.steps = nullptr;

  ReportData data(compilation.sources);
  data.add_precision(precision);
  data.add_diagnostics(compilation.diagnostics);
  data.add_steps(steps);
  const Listing isa = compiled ? list_isa(compiled->assembly) : Listing();
  compiled ? data.add_isa(*compiled, live, isa) : data.explain_missing_isa(refusal);
  return std::string(page).replace(page.find(data_mark), data_mark.size(), data.script_text());
}

}  // namespace mezzo::cli
