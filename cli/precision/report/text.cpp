#include "cli/precision/report/text.h"

#include <fmt/format.h>

#include "cli/stats/figures.h"

namespace mezzo::cli {
namespace {

std::string share_text(uint32_t count, uint32_t total) {
  return count == 0 ? "0" : fmt::format("{} ({:.3g}%)", count, 100.0 * count / total);
}

}  // namespace

std::string table_text(const std::vector<std::vector<std::string>>& rows, size_t left_columns, bool colour) {
  std::vector<size_t> widths(rows[0].size());
  for (const auto& row : rows)
    for (size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size());
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (size_t column = 0; column < row.size(); ++column) {
      const std::string padding(widths[column] - row[column].size(), ' ');
      line += "  " + (column < left_columns ? row[column] + padding : padding + row[column]);
    }
    line.erase(line.find_last_not_of(' ') + 1);
    text += styled(printable(line), text.empty() ? Style::strong : Style::plain, colour) + '\n';
  }
  return text;
}

std::string gain_table(const rdna2::Statistics& before, std::string before_name,
                       const rdna2::Statistics& after, std::string after_name, bool colour) {
  constexpr std::string_view shown =
      "instructions, vector_alu, conversions, vgprs, sgprs, occupancy, longest_path_cycles";
  std::vector<std::vector<std::string>> rows{{"", std::move(before_name), std::move(after_name), "change"}};
  for (const Figure& figure : figures()) {
    if (!list_position(shown, figure.name)) continue;
    const uint32_t from = figure.of(before), to = figure.of(after);
    rows.push_back({(figure.is_part ? "  " : "") + std::string(figure.name), std::to_string(from),
                    std::to_string(to),
                    from == to || from == 0 ? "" : fmt::format("{:+.0f}%", 100.0 * to / from - 100)});
  }
  return table_text(rows, 1, colour);
}

std::string error_table(const std::vector<OutputError>& errors, bool colour) {
  std::vector<std::vector<std::string>> rows{
      {"output", "median error", "worst", "tolerance", "past it", "NaN or Inf", ""}};
  for (const OutputError& error : errors)
    rows.push_back({error.name, fmt::format("{:.2g}", error.median), fmt::format("{:.2g}", error.worst),
                    fmt::format("{:g}", error.tolerance), share_text(error.past_tolerance, error.samples),
                    share_text(error.not_finite, error.samples), error.witness ? "fails" : "ok"});
  return table_text(rows, 1, colour);
}

std::string line_name(const SourceMap& sources, SourceLoc loc, uint16_t from) {
  return loc.file == from ? fmt::format("line {}", loc.line)
                          : fmt::format("{}:{}", printable(sources.files[loc.file].name), loc.line);
}

std::string short_list(const std::vector<std::string>& items) {
  constexpr size_t most = 12;
  std::string text;
  for (size_t index = 0; index < std::min(items.size(), most); ++index)
    text += (index ? ", " : "") + items[index];
  return items.size() > most ? fmt::format("{} and {} more", text, items.size() - most) : text;
}

std::string declaration_name(const frontend::PrecisionDeclaration& declaration) {
  return fmt::format("{}'{}'", declaration.kind == frontend::DeclarationKind::result ? "the result of " : "",
                     declaration.name.name);
}

}  // namespace mezzo::cli
