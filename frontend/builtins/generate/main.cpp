// Writes the built-in table (../format.h) as a C++ source. Runs once, during the build.
//
// It parses glslang's declarations for every version, client and stage, in glslang's own order, and stores
// the resulting symbols. The order matters: identifying one stage's built-ins also marks the common
// functions.
#include <glslang/MachineIndependent/Initialize.h>
#include <glslang/build_info.h>

#include <cstdio>
#include <cstring>
#include <map>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>

#include "frontend/builtins/declarations.h"
#include "frontend/builtins/format.h"
#include "frontend/builtins/resources.h"

namespace mezzo::frontend::builtins {
namespace {

using namespace glslang;
using Words = std::vector<uint32_t>;

void require(bool holds, const char* otherwise) {
  if (!holds) throw std::runtime_error(otherwise);
}

/// Opens the parts of glslang's tables that it offers only to subclasses.
struct OpenTable : TSymbolTable {
  struct OpenLevel : TSymbolTableLevel {
    static const auto& symbols(const TSymbolTableLevel& of) { return of.*&OpenLevel::level; }
  };
  const auto& symbols(unsigned level) const { return OpenLevel::symbols(*table[level]); }
};

template <typename Record>
Words words_of(const Record& record) {
  Words words(sizeof record / 4);
  std::memcpy(words.data(), &record, sizeof record);
  return words;
}

Cooperative cooperative_kind(const TType& type) {
#if GLSLANG_VERSION_MAJOR >= 13
  if (type.isCoopMatKHR()) return Cooperative::khr;
#endif
  return type.isCoopMat() ? Cooperative::nv : Cooperative::no;
}

class TableWriter {
 public:
  TableWriter() { list({}); }

  uint32_t scope(const OpenTable& table, unsigned level) {
    std::map<std::string_view, Words> by_name;
    for (const auto& [key, symbol] : table.symbols(level))
      by_name[std::string_view(key).substr(0, key.find('('))].push_back(any_symbol(*symbol));
    Words entries;
    for (const auto& [name, symbols] : by_name) entries.push_back(scope_entry(number(name), list(symbols)));
    std::ranges::sort(entries);
    return list(entries);
  }

  void write(const Words& scopes, std::FILE* file) {
    const uint32_t root = record(words_of(Root{list(names_), list(scopes)}));
    require(words_.size() < 1u << offset_bits, "the table outgrew its offsets");
    std::fprintf(file, "#include \"frontend/builtins/format.h\"\nnamespace mezzo::frontend::builtins {\n");
    std::fprintf(file, "const uint32_t table_root = %u;\nconst uint32_t table_words[] = {", root);
    for (size_t i = 0; i < words_.size(); ++i) std::fprintf(file, "%s%u,", i % 16 ? "" : "\n", words_[i]);
    std::fprintf(file, "};\n}\n");
  }

 private:
  uint32_t record(const Words& words) {
    std::string bytes(reinterpret_cast<const char*>(words.data()), words.size() * 4);
    const auto [known, is_new] = offsets_.try_emplace(std::move(bytes), words_.size());
    if (is_new) words_.append_range(words);
    return known->second;
  }

  uint32_t list(Words items) {
    items.insert(items.begin(), items.size());
    return record(items);
  }

  uint32_t string(std::string_view text) {
    Words words(text.size() / 4 + 2);
    words[0] = text.size();
    std::memcpy(&words[1], text.data(), text.size());
    return record(words);
  }

  uint32_t number(std::string_view name) {
    const uint32_t text = string(name);
    uint32_t slot = first_slot(name);
    while (names_[slot] && names_[slot] != text) slot = next_slot(slot);
    if (!names_[slot]) require(++name_count_ < names_.size() * 3 / 4, "the table of names is too full");
    names_[slot] = text;
    return slot;
  }

  uint32_t extensions(int count, const char* const* names) {
    Words strings;
    for (int i = 0; i < count; ++i) strings.push_back(string(names[i]));
    return list(strings);
  }

  uint32_t extensions(const TSymbol& symbol) {
    return symbol.getNumExtensions() ? extensions(symbol.getNumExtensions(), symbol.getExtensions()) : 0;
  }

  uint32_t type(const TType& of, bool is_member = false) {
    TypeRecord head{of.getBasicType(), uint32_t(of.getVectorSize()), uint32_t(of.getMatrixCols()),
                    uint32_t(of.getMatrixRows()), cooperative_kind(of)};
    if (is_member) head.field_name = string(of.getFieldName());
    if (of.isStruct() && of.getStruct()) {  // The symbol for the name of a block has no members.
      head.type_name = string(of.getTypeName());
      Words members;
      for (const TTypeLoc& member : *of.getStruct()) members.push_back(type(*member.type, true));
      head.members = list(members);
    }
    if (const TArraySizes* array = of.getArraySizes()) {
      Words sizes;
      for (int i = 0; i < array->getNumDims(); ++i) sizes.push_back(array->getDimSize(i));
      head.array_sizes = list(sizes);
      head.implicitly_sized = array->isImplicitlySized();
    }
    Words words = words_of(head);
#define QUALIFIER(field) uint32_t(of.getQualifier().field),
#define SAMPLER(field) uint32_t(of.getSampler().field),
    words.insert(words.end(), {MEZZO_TYPE_DETAILS(QUALIFIER, SAMPLER)});
    return record(words);
  }

  uint32_t function(const TFunction& of) {
    Words parameters;
    for (int i = 0; i < of.getParamCount(); ++i)
      parameters.insert(parameters.end(), {type(*of[i].type), of[i].name ? string(*of[i].name) : 0});
    return record(words_of(FunctionRecord{SymbolKind::function, extensions(of), of.getBuiltInOp(),
                                          type(of.getType()), list(parameters)}));
  }

  uint32_t variable(const TVariable& of, SymbolKind kind) {
    const uint32_t anonymous_id = kind == SymbolKind::anonymous_block ? of.getAnonId() : -1;
    Words values, members;
    for (int i = 0; i < of.getConstArray().size(); ++i) {
      const TConstUnion& value = of.getConstArray()[i];
      require(value.getType() == EbtInt || value.getType() == EbtUint, "a constant is not a 32-bit integer");
      values.push_back(value.getType() == EbtInt ? value.getIConst() : value.getUConst());
    }
    for (size_t i = 0; of.hasMemberExtensions() && i < of.getType().getStruct()->size(); ++i)
      members.push_back(extensions(of.getNumMemberExtensions(i), of.getMemberExtensions(i)));
    return record(words_of(VariableRecord{kind, extensions(of), string(of.getName()), type(of.getType()),
                                          of.isUserType(), anonymous_id, list(values), list(members)}));
  }

  uint32_t any_symbol(const TSymbol& symbol) {
    if (const TAnonMember* member = symbol.getAsAnonMember())
      return variable(member->getAnonContainer(), SymbolKind::anonymous_block);
    if (symbol.getAsFunction()) return function(*symbol.getAsFunction());
    return variable(*symbol.getAsVariable(), SymbolKind::variable);
  }

  Words words_;
  std::unordered_map<std::string, uint32_t> offsets_;
  Words names_ = Words(1u << name_bits);
  size_t name_count_ = 0;
};

/// The stages whose built-ins glslang identifies for `version`. Ray tracing's start one version early.
std::vector<EShLanguage> identified_stages(int version) {
  std::vector<EShLanguage> stages;
  for (const EShLanguage stage :
       {EShLangVertex, EShLangFragment, EShLangTessControl, EShLangTessEvaluation, EShLangGeometry,
        EShLangCompute, EShLangRayGen, EShLangIntersect, EShLangAnyHit, EShLangClosestHit, EShLangMiss,
        EShLangCallable, EShLangMesh, EShLangTask})
    if (first_versions(stage).include(version == 450 ? 460 : version)) stages.push_back(stage);
  return stages;
}

/// Stores the scopes of every stage that shares the version and client of `environment`.
void store_stages(Environment environment, TableWriter& writer, Words& scopes) {
  TBuiltIns texts;
  texts.initialize(environment.version, environment.profile(), environment.spirv());
  const bool is_es = environment.profile() == EEsProfile;
  const std::vector<EShLanguage> stages = identified_stages(environment.version);

  // ES fragment shaders have a common level of their own.
  OpenTable common[2];
  for (const bool fragment : {false, true}) {
    environment.stage = fragment ? EShLangFragment : EShLangVertex;
    parse_declarations(fragment && !is_es ? "" : texts.getCommonString(), environment, common[fragment]);
  }
  const auto common_index = [&](EShLanguage stage) { return is_es && stage == EShLangFragment; };

  OpenTable parsed[EShLangCount];
  for (const EShLanguage stage : stages) {
    environment.stage = stage;
    parsed[stage].adoptLevels(common[common_index(stage)]);
    parse_declarations(texts.getStageString(stage), environment, parsed[stage]);
    texts.identifyBuiltIns(environment.version, environment.profile(), environment.spirv(), stage,
                           parsed[stage]);
  }

  const uint32_t common_scopes[] = {writer.scope(common[0], 0), writer.scope(common[1], 0)};
  for (const EShLanguage stage : stages) {
    environment.stage = stage;
    // glslang works on a copy, in which anonymous blocks are numbered anew.
    OpenTable copy;
    copy.adoptLevels(common[common_index(stage)]);
    copy.copyTable(parsed[stage]);
    declare_resource_level(default_resources(), environment, copy);
    uint32_t* levels = &scopes[environment.index() * level_count];
    levels[0] = common_scopes[common_index(stage)];
    for (unsigned level = 1; level < level_count; ++level) levels[level] = writer.scope(copy, level);
  }
}

void generate(std::FILE* file) {
  TableWriter writer;
  Words scopes(Environment::count * level_count);
  TPoolAllocator pool(1 << 16);
  SetThreadPoolAllocator(&pool);
  for (const int version : known_versions) {
    for (const Client client : {Client::opengl, Client::opengl_spirv, Client::vulkan}) {
      for (const bool compatibility : {false, true}) {
        const bool has_profiles = client == Client::opengl && version >= 150 && !is_es_version(version);
        if (!first_versions(client).include(version) || (compatibility && !has_profiles)) continue;
        pool.push();
        store_stages({version, compatibility, client}, writer, scopes);
        pool.pop();
      }
    }
  }
  writer.write(scopes, file);
}

}  // namespace
}  // namespace mezzo::frontend::builtins

int main(int argc, char** argv) try {
  using mezzo::frontend::builtins::require;
  require(argc == 2, "usage: mezzo_generate_builtins OUTPUT.cpp");
  std::FILE* file = std::fopen(argv[1], "w");
  require(file, "cannot open the output");
  glslang::InitializeProcess();
  mezzo::frontend::builtins::generate(file);
  require(std::fclose(file) == 0, "cannot write the output");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
