#include "cli/bake/index.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "frontend/read_file.h"

namespace mezzo::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr int index_version = 1;
constexpr std::string_view format_name = "mezzo-bake-index";

std::string line_of(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

Json object_of(const std::vector<Named>& members) {
  Json object = Json::object();
  for (const auto& [name, contents] : members) object[name] = contents;
  return object;
}

void add_entry(Index& index, const Json& entry) {
  index.entries.push_back(line_of(entry));
  index.has_failures |= entry.value("failed", false);
  for (const Json& file : entry.at("files")) index.files.insert(file.get<std::string>());
}

Index parse_index(const std::string& text) {
  constexpr int entry_depth = 2, deepest = 16;
  Index index;
  // Entries are taken as they end, so a large index is never held as a tree.
  const Json root = Json::parse(text, [&](int depth, Json::parse_event_t event, const Json& value) {
    if (depth > deepest) throw std::invalid_argument("it is nested too deeply");
    if (depth != entry_depth || event != Json::parse_event_t::object_end) return true;
    add_entry(index, value);
    return false;
  });
  if (root.at("format").get<std::string>() != format_name || root.at("version") != index_version)
    throw std::invalid_argument(
        fmt::format("this mezzo reads only version {} of {}", index_version, format_name));
  index.manifest = root.at("manifest").get<std::string>();
  index.plan = root.at("plan").get<std::string>();
  index.shard = {root.value("shard", 1u), root.value("shards", 1u)};
  if (index.shard.number < 1 || index.shard.number > index.shard.count)
    throw std::invalid_argument("no such shard");
  return index;
}

}  // namespace

std::string index_name(Shard shard) {
  return shard.count == 1 ? "index.json" : fmt::format("index-{}-of-{}.json", shard.number, shard.count);
}

bool is_index_name(std::string_view name) { return name.starts_with("index") && name.ends_with(".json"); }

std::string index_entry(const Variant& variant, const std::vector<Named>& files) {
  Json entry = Json::object();
  entry["name"] = variant.unit->name;
  entry["target"] = variant.target->name;
  entry["defines"] = object_of(variant.defines());
  entry["files"] = object_of(files);
  if (files.empty()) entry["failed"] = true;
  return line_of(entry);
}

std::string_view index_opening() { return "{\n  \"format\": \"mezzo-bake-index\",\n"; }

std::string index_opening(const std::string& manifest) {
  return fmt::format("{}  \"manifest\": {},\n", index_opening(), line_of(manifest));
}

std::string index_text(const Index& index) {
  std::string text = index_opening(index.manifest);
  text += fmt::format("  \"version\": {},\n  \"plan\": {},\n", index_version, line_of(index.plan));
  if (index.shard.count > 1)
    text += fmt::format("  \"shard\": {},\n  \"shards\": {},\n", index.shard.number, index.shard.count);
  text += "  \"variants\": [";
  for (const std::string& entry : index.entries)
    text.append(&entry == index.entries.data() ? "\n    " : ",\n    ").append(entry);
  return text + "\n  ]\n}\n";
}

Index read_index(const std::string& path) {
  const std::string text = frontend::read_file(path, size_t(1) << 30);
  try {
    return parse_index(text);
  } catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("'{}' is not an index of a bake: {}", path, error.what()));
  }
}

}  // namespace mezzo::cli
