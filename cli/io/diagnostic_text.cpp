#include "cli/io/diagnostic_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/io/terminal.h"

namespace mezzo::cli {
namespace {

constexpr const char* severities[] = {"note", "warning", "error"};

bool continues_character(char byte) { return (byte & 0xc0) == 0x80; }

std::string include_chain(const SourceMap& sources, SourceLoc loc) {
  std::string chain;
  for (SourceLoc at = sources.files[loc.file].included_from; at.known();
       at = sources.files[at.file].included_from)
    chain.insert(
        0, fmt::format("In file included from {}:{}:\n", printable(sources.files[at.file].name), at.line));
  return chain;
}

/// The source line, or the part of a long one around the column, and a caret under the column.
std::string excerpt(std::string_view line, size_t column) {
  constexpr size_t width = 160;
  if (line.empty()) return "";
  const size_t at = std::min(std::max<size_t>(column, 1) - 1, line.size());
  size_t start = at < width ? 0 : at - width / 2, end = std::min(start + width, line.size());
  while (start > 0 && continues_character(line[start])) --start;
  while (end < line.size() && continues_character(line[end])) ++end;

  const std::string_view cut = start > 0 ? "..." : "";
  std::string text = fmt::format("{}{}{}\n", cut, printable(line.substr(start, end - start)),
                                 end < line.size() ? "..." : "");
  if (column == 0) return text;
  text.append(cut.size(), ' ');
  for (const char byte : line.substr(start, at - start))
    if (!continues_character(byte)) text += byte == '\t' ? '\t' : ' ';
  return text + "^\n";
}

}  // namespace

std::string location_text(const SourceMap& sources, SourceLoc loc) {
  const std::string file = printable(sources.files[loc.file].name);
  return loc.known() ? fmt::format("{}:{}:{}", file, loc.line, std::max<int>(loc.column, 1)) : file;
}

std::string diagnostic_text(const Diagnostics& diagnostics, const SourceMap& sources, bool colour) {
  constexpr Style styles[] = {Style::note, Style::warning, Style::error};
  std::string text;
  constexpr size_t most_excerpts = 200;  // Each takes a search through its file.
  size_t count = 0;
  uint16_t previous_file = 0;
  for (const auto& [severity, loc, message, name] : diagnostics.all()) {
    if (loc.file != previous_file) text += include_chain(sources, loc);
    previous_file = loc.file;
    text += fmt::format("{}: {}: {}", styled(location_text(sources, loc), Style::strong, colour),
                        styled(severities[size_t(severity)], styles[size_t(severity)], colour),
                        printable(message));
    text += name.empty() ? "\n" : fmt::format(" [-W{}]\n", name);
    if (++count <= most_excerpts) text += excerpt(sources.line_text(loc), loc.column);
  }
  return text;
}

std::string program_message(Severity severity, std::string_view message) {
  return fmt::format("mezzo: {}: {}\n", severities[size_t(severity)], printable(message));
}

}  // namespace mezzo::cli
