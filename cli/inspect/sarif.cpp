#include "cli/inspect/sarif.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace mezzo::cli {
namespace {

using nlohmann::json;

std::string dump(const json& value, int indent) {
  return value.dump(indent, ' ', false, json::error_handler_t::replace);
}

std::string uri_of(std::string_view path) {
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const char c : path) {
    const bool is_plain =
        (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '-' && c <= '9') || c == '_' || c == '~';
    uri += is_plain ? std::string{c} : fmt::format("%{:02X}", uint8_t(c));
  }
  return uri;
}

// Braces would read as placeholders, and brackets as links.
json message_of(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '[' || c == ']' || c == '\\') escaped += '\\';
    escaped.append(c == '{' || c == '}' ? 2 : 1, c);
  }
  return {{"text", escaped}};
}

json location_of(const SourceMap& sources, SourceLoc loc) {
  json physical = {{"artifactLocation", {{"uri", uri_of(sources.files[loc.file].name)}}}};
  if (loc.known()) {
    const std::string_view before = sources.line_text(loc).substr(0, std::max<int>(loc.column, 1) - 1);
    const auto characters = std::ranges::count_if(before, [](char byte) { return (byte & 0xc0) != 0x80; });
    physical["region"] = {{"startLine", loc.line}, {"startColumn", characters + 1}};
  }
  return {{"physicalLocation", physical}};
}

void relate(json& result, const SourceMap& sources, SourceLoc loc, std::string_view message) {
  json related = location_of(sources, loc);
  related["id"] = result["relatedLocations"].size();
  related["message"] = message_of(message);
  result["relatedLocations"].push_back(related);
}

}  // namespace

std::string sarif_results(const Diagnostics& diagnostics, const SourceMap& sources) {
  json results = json::array();
  for (const auto& [severity, loc, message, name] : diagnostics.all()) {
    if (severity == Severity::note && !results.empty()) {
      relate(results.back(), sources, loc, message);
      continue;
    }
    results.push_back({{"ruleId", name.empty() ? "error" : name},
                       {"level", severity == Severity::error ? "error" : "warning"},
                       {"message", message_of(message)},
                       {"locations", json::array({location_of(sources, loc)})}});
    for (SourceLoc at = sources.files[loc.file].included_from; at.known();
         at = sources.files[at.file].included_from)
      relate(results.back(), sources, at, "included from here");
  }
  return dump(results, -1);
}

std::string sarif_log(std::span<const std::string> results) {
  json run = {{"tool", {{"driver", {{"name", "mezzo"}}}}},
              {"columnKind", "unicodeCodePoints"},
              {"results", json::array()}};
  for (const std::string& of_one_compile : results)
    for (const json& result : json::parse(of_one_compile)) run["results"].push_back(result);
  return dump({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
               {"version", "2.1.0"},
               {"runs", json::array({run})}},
              2) +
         '\n';
}

}  // namespace mezzo::cli
