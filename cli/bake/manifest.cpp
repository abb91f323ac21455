// Reads a manifest with toml++. Every key and value is checked, since a misspelt one that was passed over
// would quietly bake the wrong shaders.
#include "cli/bake/manifest.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#define TOML_ENABLE_FORMATTERS 0
#ifndef NDEBUG
// toml++ 3.3 asserts on some malformed table headers, just before it would report them.
#define TOML_ASSERT(condition) static_assert(true)
#endif
#include <toml++/toml.h>

namespace mezzo::cli {
namespace {

constexpr int64_t manifest_version = 1;

using Names = std::vector<std::string_view>;
using Nodes = std::vector<const toml::node*>;
using MacroValue = std::optional<std::string>;

struct Fault {
  toml::source_position at;
  std::string message;
};

[[noreturn]] void fail(const auto& place, std::string message) {
  throw Fault{place.source().begin, std::move(message)};
}

/// Calls `check`, and places any UsageError of it.
auto checked_at(const auto& place, std::string_view prefix, auto check) try {
  return check();
} catch (const UsageError& error) {
  fail(place, std::string(prefix) + error.what());
}

const toml::table& table_of(const toml::node& node) {
  if (!node.is_table()) fail(node, "expected a table");
  return *node.as_table();
}

const std::string& text_of(const toml::node& node) {
  if (!node.is_string()) fail(node, "expected a string");
  const std::string& text = node.as_string()->get();
  if (text.empty() || text.find('\0') != text.npos)
    fail(node, "expected a string that is not empty and has no NUL");
  return text;
}

/// The elements of an array. Anything else stands for an array of itself, and an absent key for an empty one.
Nodes list_of(const toml::node* node) {
  if (!node || !node->is_array()) return node ? Nodes{node} : Nodes{};
  Nodes elements;
  for (const toml::node& element : *node->as_array()) elements.push_back(&element);
  return elements;
}

Nodes filled_list_of(const toml::node& node) {
  Nodes elements = list_of(&node);
  if (elements.empty()) fail(node, "the list is empty");
  return elements;
}

const toml::node& required(const toml::table& table, std::string_view key) {
  if (!table.contains(key)) fail(table, fmt::format("the key '{}' is missing", key));
  return *table.get(key);
}

/// Besides `own`, each table takes the keys that `read_options` reads.
void check_keys(const toml::table& table, Names own) {
  own.insert(own.end(), {"include", "defines", "options"});
  for (const auto& [key, value] : table)
    checked_at(key, "unknown key: ", [&, name = key.str()] { parse_choice(name, own); });
}

std::string macro_name(const toml::key& key) {
  constexpr std::string_view letters = "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  const std::string_view name = key.str();
  if (name.empty() || name.find_first_not_of(letters) != name.npos || name[0] <= '9')
    fail(key, fmt::format("'{}' is not the name of a macro", name));
  return std::string(name);
}

MacroValue macro_value(const toml::node& node) {
  if (const auto* truth = node.as_boolean()) return truth->get() ? MacroValue("1") : std::nullopt;
  if (const auto* integer = node.as_integer()) return std::to_string(integer->get());
  if (const auto* real = node.as_floating_point(); real && std::isfinite(real->get())) {
    const std::string text = fmt::format("{}", real->get());
    return text.find_first_of(".e") == text.npos ? text + ".0" : text;
  }
  if (!node.is_string()) fail(node, "the value of a macro is a string, a finite number, true or false");
  const std::string& text = node.as_string()->get();
  if (text.find_first_of(std::string_view("\r\n\0", 3)) != text.npos || text.ends_with('\\'))
    fail(node, "the value of a macro must be one line");
  return text;
}

void add_option_words(const toml::node& list, OptionUses& uses) {
  std::vector<std::string> words;
  for (const toml::node* word : list_of(&list)) {
    words.push_back(text_of(*word));
    if (words.back().starts_with('@') || words.back().starts_with("--help") || words.back() == "-h")
      fail(*word, fmt::format("'{}' cannot be used in a manifest", words.back()));
  }
  CommandLine command{.add_operand = [](const std::string& word) {
    throw UsageError(fmt::format("'{}' is not an option", word));
  }};
  add_recording_options(command.options, uses);
  checked_at(list, "", [&] { parse_arguments(command, words); });
}

OptionUses read_options(const toml::table& table) {
  OptionUses uses;
  for (const toml::node* folder : list_of(table.get("include")))
    uses.push_back({"-I", text_of(*folder), OptionUse::Path::folder});
  if (const toml::node* defines = table.get("defines"))
    for (const auto& [key, value] : table_of(*defines))
      uses.push_back(macro_use(macro_name(key), macro_value(value)));
  if (const toml::node* words = table.get("options")) add_option_words(*words, uses);
  return uses;
}

Target read_target(const toml::table& table) {
  check_keys(table, {"name", "emit"});
  Names kinds;
  for (const EmitKind& kind : emit_kinds())
    if (kind.name != "preprocessed") kinds.push_back(kind.name);
  const toml::node& emit = required(table, "emit");
  checked_at(emit, "", [&] { parse_choice(text_of(emit), kinds); });
  return {text_of(table.contains("name") ? *table.get("name") : emit), &emit_kind(text_of(emit)),
          read_options(table)};
}

class UnitReader {
 public:
  explicit UnitReader(const std::vector<Target>& targets) {
    for (const Target& target : targets) target_names_.push_back(target.name);
  }

  Unit read(const toml::table& table, bool is_program) {
    check_keys(table, {"name", is_program ? "stages" : "source", "targets", "matrix", "exclude"});
    Unit unit{.options = read_options(table)};
    for (const toml::node* source :
         is_program ? filled_list_of(required(table, "stages")) : Nodes{&required(table, "source")})
      unit.sources.push_back(text_of(*source));
    if (unit.sources.size() > stage_extensions.size())
      fail(table, "the program has more sources than there are stages");
    unit.name = is_program || table.contains("name") ? text_of(required(table, "name")) : unit.sources[0];
    if (!names_.insert(unit.name).second)
      fail(table, fmt::format("there is already a shader or program named '{}'; give this one another name",
                              unit.name));

    const toml::node* chosen = table.get("targets");
    const std::vector<bool> has_target =
        chosen ? read_targets(*chosen) : std::vector(target_names_.size(), true);
    for (size_t index = 0; index < has_target.size(); ++index)
      if (has_target[index]) unit.targets.push_back(index);
    positions_.clear();
    if (const toml::node* matrix = table.get("matrix"))
      for (const auto& [key, values] : table_of(*matrix)) unit.matrix.push_back(read_axis(key, values));
    count_variants(unit, table);

    const Nodes exclusions = list_of(table.get("exclude"));
    if (exclusions.size() > bake_limits::exclusions)
      fail(table, fmt::format("more than the limit of {} exclusions", bake_limits::exclusions));
    for (const toml::node* exclusion : exclusions)
      unit.exclusions.push_back(read_exclusion(table_of(*exclusion), unit));
    return unit;
  }

 private:
  std::vector<bool> read_targets(const toml::node& list) const {
    std::vector<bool> is_listed(target_names_.size());
    for (const toml::node* name : filled_list_of(list))
      is_listed[checked_at(
          *name, "unknown target: ", [&] { return parse_choice(text_of(*name), target_names_); })] = true;
    return is_listed;
  }

  Axis read_axis(const toml::key& key, const toml::node& values) {
    Axis axis{macro_name(key)};
    auto& positions = positions_.emplace_back();
    for (const toml::node* value : filled_list_of(values)) {
      if (!positions.try_emplace(macro_value(*value), axis.values.size()).second)
        fail(*value, fmt::format("'{}' already has this value", axis.macro));
      axis.values.push_back(macro_value(*value));
    }
    return axis;
  }

  void count_variants(const Unit& unit, const toml::table& table) {
    uint64_t count = unit.targets.size();
    for (const Axis& axis : unit.matrix)
      count = std::min(count * axis.values.size(), bake_limits::variants + 1);
    variants_ += count;
    if (variants_ > bake_limits::variants)
      fail(table,
           fmt::format("'{}' takes the manifest past the limit of {} variants, counted before exclusions",
                       unit.name, bake_limits::variants));
  }

  Exclusion read_exclusion(const toml::table& table, const Unit& unit) const {
    if (table.empty()) fail(table, "an empty exclusion would exclude every variant");
    Names keys;
    for (const Axis& axis : unit.matrix) keys.push_back(axis.macro);
    keys.push_back("target");
    Exclusion exclusion;
    for (const auto& [key, values] : table) {
      const size_t axis =
          checked_at(key, "not in the matrix: ", [&, name = key.str()] { return parse_choice(name, keys); });
      exclusion.conditions.push_back(
          {axis, axis == unit.matrix.size() ? read_targets(values) : read_values(values, axis, key.str())});
    }
    return exclusion;
  }

  std::vector<bool> read_values(const toml::node& list, size_t axis, std::string_view macro) const {
    std::vector<bool> is_listed(positions_[axis].size());
    for (const toml::node* value : filled_list_of(list)) {
      const auto found = positions_[axis].find(macro_value(*value));
      if (found == positions_[axis].end())
        fail(*value, fmt::format("the matrix never gives '{}' this value", macro));
      is_listed[found->second] = true;
    }
    return is_listed;
  }

  Names target_names_;
  std::set<std::string> names_;
  std::vector<std::map<MacroValue, size_t>> positions_;  ///< Of the values of each axis of the current unit.
  uint64_t variants_ = 0;
};

std::vector<Target> read_targets(const toml::table& root) {
  std::vector<Target> targets;
  std::set<std::string> names;
  for (const toml::node* node : list_of(root.get("target"))) {
    targets.push_back(read_target(table_of(*node)));
    if (!names.insert(targets.back().name).second)
      fail(*node, fmt::format("there is already a target named '{}'", targets.back().name));
  }
  if (targets.empty()) targets.push_back({"spirv", &emit_kind("spirv")});
  return targets;
}

Manifest read_manifest(const toml::table& root) {
  const toml::node* version = root.get("version");
  if (!version) fail(root, fmt::format("a manifest starts with 'version = {}'", manifest_version));
  if (version->value_exact<int64_t>() != manifest_version)
    fail(*version, fmt::format("this mezzo reads only 'version = {}'", manifest_version));
  check_keys(root, {"version", "output", "target", "shader", "program"});

  Manifest manifest{.options = read_options(root), .targets = read_targets(root)};
  if (const toml::node* output = root.get("output")) manifest.output = text_of(*output);
  std::vector<std::pair<const toml::node*, bool>> units;
  for (const bool is_program : {false, true})
    for (const toml::node* node : list_of(root.get(is_program ? "program" : "shader")))
      units.emplace_back(node, is_program);
  if (units.empty()) fail(root, "the manifest has no [[shader]] and no [[program]]");
  std::ranges::sort(units, [](auto first, auto second) {
    return first.first->source().begin < second.first->source().begin;
  });
  UnitReader reader(manifest.targets);
  for (const auto& [node, is_program] : units)
    manifest.units.push_back(reader.read(table_of(*node), is_program));
  return manifest;
}

/// toml++ bounds the nesting of brackets, but recurses once for each part of a dotted key.
void check_key_depth(std::string_view text) {
  uint32_t line = 1;
  size_t dots = 0;
  for (const char letter : text) {
    line += letter == '\n';
    dots = letter == '\n' ? 0 : dots + (letter == '.');
    if (dots > bake_limits::dots_per_line)
      throw Fault{{line, 1},
                  fmt::format("the line has more than the limit of {} dots", bake_limits::dots_per_line)};
  }
}

/// toml++ counts columns in characters, and a SourceLoc in bytes.
SourceLoc locate(const SourceMap& source, toml::source_position at) {
  SourceLoc loc{std::max(at.line, 1u), 1};
  const std::string_view line = source.line_text(loc);
  size_t bytes = 0;
  for (size_t characters = 1; characters < at.column && bytes < line.size(); ++characters)
    while (++bytes < line.size() && (line[bytes] & 0xc0) == 0x80) {
    }
  loc.column = uint16_t(std::min<size_t>(bytes + 1, UINT16_MAX));
  return loc;
}

}  // namespace

Manifest parse_manifest(const SourceMap& source) try {
  check_key_depth(source.files[0].text);
  return read_manifest(toml::parse(source.files[0].text));
} catch (const toml::parse_error& error) {
  throw CompileError(locate(source, error.source().begin), std::string(error.description()));
} catch (const Fault& fault) {
  throw CompileError(locate(source, fault.at), fault.message);
}

}  // namespace mezzo::cli
