// A build step that turns SPIRV-Headers' JSON grammars into the tables behind binary/grammar.h.
// The tables refer to each other by index, so they need neither relocations nor constructors.
//
// Usage: spirv_grammar_tables CORE.json GLSL.std.450.json OUTPUT.inc

#include <cstdio>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string>

namespace {

using Json = nlohmann::json;

constexpr unsigned never_core = 0xff;

Json list(const Json& object, const char* key) { return object.value(key, Json::array()); }

unsigned value_of(const Json& entry) {
  const Json& value = entry.contains("opcode") ? entry["opcode"] : entry["value"];
  return value.is_string() ? unsigned(std::stoul(value.get<std::string>(), nullptr, 0))
                           : value.get<unsigned>();
}

std::string name_of(const Json& entry) { return entry.value("opname", entry.value("enumerant", "")); }

/// Among aliases and among extensions, the lowest rank is the most widely supported.
int rank(const std::string& name) {
  const auto is_from = [&](const std::string& author) {
    return name.ends_with(author) || name.starts_with("SPV_" + author + "_");
  };
  for (const char* vendor : {"NV", "AMD", "INTEL", "GOOGLE"})
    if (is_from(vendor)) return 3;
  return is_from("EXT") ? 2 : is_from("KHR") ? 1 : 0;
}

unsigned core_minor_version(const Json& entry) {
  const std::string version = entry.value("version", entry.contains("extensions") ? "None" : "1.0");
  return version == "None" ? never_core : unsigned(std::stoul(version.substr(2)));
}

std::string operand_class(const Json& kind) {
  static const std::map<std::string, std::string> classes = {
      {"IdResultType", "result_type"},
      {"IdResult", "result"},
      {"LiteralString", "string"},
      {"LiteralContextDependentNumber", "number"},
      {"LiteralExtInstInteger", "extended_instruction"},
      {"LiteralSpecConstantOpInteger", "opcode"},
      {"PairLiteralIntegerIdRef", "integer_then_id"},
      {"PairIdRefLiteralInteger", "id_then_integer"},
      {"PairIdRefIdRef", "id"},
      {"Id", "id"},
      {"Literal", "integer"},
      {"ValueEnum", "enumerant"},
      {"BitEnum", "flag"}};
  const auto special = classes.find(kind["kind"]);
  return special != classes.end() ? special->second : classes.at(kind["category"]);
}

class Tables {
 public:
  explicit Tables(const Json& kinds) {
    for (const Json& kind : kinds) {
      kind_numbers_.emplace(kind["kind"], kind_numbers_.size());
      if (kind["kind"] != "Capability") continue;
      for (const Json& capability : kind["enumerants"])
        capability_values_[name_of(capability)] = value_of(capability);
    }
  }

  void add_kind(const std::string& name, const std::string& operand_class, const Json& entries) {
    std::map<unsigned, Json> preferred;
    for (const Json& entry : entries) {
      Json& known = preferred.try_emplace(value_of(entry), entry).first->second;
      const Json extensions = list(known, "extensions");
      if (rank(name_of(entry)) < rank(name_of(known))) known = entry;
      for (const Json& extension : extensions) known["extensions"].push_back(extension);
      for (const Json& extension : list(entry, "extensions")) known["extensions"].push_back(extension);
    }
    constants_ << "[[maybe_unused]] constexpr uint8_t kind_" << name << " = " << kind_count_++ << ";\n";
    kinds_ << "{OperandClass::" << operand_class << "," << entry_count_ << "," << preferred.size() << "},\n";
    for (const auto& [value, entry] : preferred) add_entry(entry);
  }

  void write(std::ostream& out) const {
    out << constants_.str() << "constexpr char names[] =\n" << names_.str() << ";\n";
    out << "constexpr OperandRule operand_rules[] = {\n" << operands_.str() << "};\n";
    out << "constexpr uint16_t capability_lists[] = {\n" << capabilities_.str() << "};\n";
    out << "constexpr Entry entries[] = {\n" << entries_.str() << "};\n";
    out << "constexpr Kind kinds[] = {\n" << kinds_.str() << "};\n";
  }

 private:
  size_t add_name(const std::string& name) {
    const auto [place, is_new] = name_offsets_.try_emplace(name, names_size_);
    if (is_new) {
      names_ << '"' << name << "\\0\"\n";
      names_size_ += name.size() + 1;
    }
    return place->second;
  }

  void add_entry(const Json& entry) {
    const Json operands = list(entry, entry.contains("opcode") ? "operands" : "parameters");
    const Json capabilities = list(entry, "capabilities");
    std::string extension;
    for (const Json& candidate : list(entry, "extensions"))
      if (extension.empty() || rank(candidate) < rank(extension)) extension = candidate;

    entries_ << "{" << value_of(entry) << "," << add_name(name_of(entry)) << "," << add_name(extension) << ","
             << operand_count_ << "," << capability_count_ << "," << operands.size() << ","
             << capabilities.size() << "," << core_minor_version(entry) << "},\n";
    ++entry_count_;
    for (const Json& operand : operands) {
      const bool repeats = operand.value("quantifier", "") == "*";
      operands_ << "{" << kind_numbers_.at(operand["kind"]) << "," << (repeats ? "true" : "false") << "},\n";
    }
    operand_count_ += operands.size();
    for (const Json& capability : capabilities) capabilities_ << capability_values_.at(capability) << ",\n";
    capability_count_ += capabilities.size();
  }

  std::map<std::string, size_t> kind_numbers_, name_offsets_, capability_values_;
  std::ostringstream constants_, names_, operands_, capabilities_, entries_, kinds_;
  size_t names_size_ = 0, operand_count_ = 0, capability_count_ = 0, entry_count_ = 0, kind_count_ = 0;
};

}  // namespace

int main(int count, char** arguments) {
  if (count != 4) {
    std::fputs("usage: spirv_grammar_tables CORE.json GLSL.std.450.json OUTPUT.inc\n", stderr);
    return 2;
  }
  const Json core = Json::parse(std::ifstream(arguments[1]));
  const Json glsl = Json::parse(std::ifstream(arguments[2]));

  Tables tables(core["operand_kinds"]);
  for (const Json& kind : core["operand_kinds"])
    tables.add_kind(kind["kind"], operand_class(kind), list(kind, "enumerants"));
  tables.add_kind("Opcode", "opcode", core["instructions"]);
  tables.add_kind("GlslInstruction", "extended_instruction", glsl["instructions"]);

  std::ofstream output(arguments[3]);
  tables.write(output);
  return output.flush() ? 0 : 1;
}
