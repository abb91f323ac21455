#include "frontend/builtins/symbols.h"

#include <glslang/build_info.h>

#include <cstring>
#include <span>

#include "frontend/builtins/format.h"

namespace mezzo::frontend::builtins {
namespace {

using namespace glslang;

template <typename Record>
Record record_at(uint32_t offset) {
  Record record;
  std::memcpy(&record, &table_words[offset], sizeof record);
  return record;
}

std::span<const uint32_t> list_at(uint32_t offset) { return {&table_words[offset + 1], table_words[offset]}; }

const char* text_at(uint32_t offset) { return reinterpret_cast<const char*>(&table_words[offset + 1]); }

std::string_view string_at(uint32_t offset) { return {text_at(offset), table_words[offset]}; }

std::vector<const char*> texts_at(uint32_t offset) {
  std::vector<const char*> texts;
  for (const uint32_t text : list_at(offset)) texts.push_back(text_at(text));
  return texts;
}

TType* read_type(uint32_t offset);

TType* read_shape(const TypeRecord& record) {
  const auto basic_type = TBasicType(record.basic_type);
  if (record.members) {
    auto* members = new TTypeList;
    for (const uint32_t member : list_at(record.members)) members->push_back({read_type(member), {}});
    const TString name = text_at(record.type_name);
    return basic_type == EbtBlock ? new TType(members, name, TType().getQualifier())
                                  : new TType(members, name);
  }
  if (record.cooperative == Cooperative::no)
    return new TType(basic_type, EvqTemporary, record.vector_size, record.columns, record.rows);
  TPublicType matrix;
  matrix.init({});
  matrix.basicType = basic_type;
#if GLSLANG_VERSION_MAJOR >= 13
  (record.cooperative == Cooperative::khr ? matrix.coopmatKHR : matrix.coopmatNV) = true;
#else
  matrix.coopmat = true;
#endif
  return new TType(matrix);
}

TType* read_type(uint32_t offset) {
  const auto record = record_at<TypeRecord>(offset);
  TType* type = read_shape(record);
  if (record.field_name) type->setFieldName(text_at(record.field_name));
  if (record.array_sizes) {
    auto* sizes = new TArraySizes;
    for (const uint32_t size : list_at(record.array_sizes)) sizes->addInnerSize(int(size));
    sizes->setImplicitlySized(record.implicitly_sized);
    type->transferArraySizes(sizes);
  }
  const uint32_t* detail = &table_words[offset + sizeof record / 4];
  TQualifier& qualifier = type->getQualifier();
  TSampler& sampler = type->getSampler();
#define QUALIFIER(field) qualifier.field = decltype(qualifier.field)(*detail++);
#define SAMPLER(field) sampler.field = decltype(sampler.field)(*detail++);
  MEZZO_TYPE_DETAILS(QUALIFIER, SAMPLER)
  return type;
}

TConstUnionArray read_values(std::span<const uint32_t> bits, bool is_signed) {
  TConstUnionArray values(int(bits.size()));
  for (size_t i = 0; i < bits.size(); ++i)
    is_signed ? values[i].setIConst(int(bits[i])) : values[i].setUConst(bits[i]);
  return values;
}

void set_extensions(TSymbol& symbol, uint32_t list) {
  const std::vector<const char*> names = texts_at(list);
  if (!names.empty()) symbol.setExtensions(int(names.size()), names.data());
}

TVariable* read_variable(const VariableRecord& record) {
  auto* variable =
      new TVariable(NewPoolTString(text_at(record.name)), *read_type(record.type), record.is_user_type);
  set_extensions(*variable, record.extensions);
  variable->setAnonId(int(record.anonymous_id));
  if (record.values)
    variable->setConstArray(
        read_values(list_at(record.values), variable->getType().getBasicType() == EbtInt));
  int member = 0;
  for (const uint32_t list : list_at(record.member_extensions)) {
    const std::vector<const char*> names = texts_at(list);
    if (!names.empty()) variable->setMemberExtensions(member, int(names.size()), names.data());
    ++member;
  }
  return variable;
}

/// Levels that shaders share are read-only: glslang copies a symbol before it changes one.
bool is_shared(unsigned level) { return level + 1 < level_count; }

}  // namespace

std::optional<uint32_t> find_name(std::string_view name) {
  const auto names = list_at(record_at<Root>(table_root).names);
  for (uint32_t slot = first_slot(name); names[slot]; slot = next_slot(slot))
    if (string_at(names[slot]) == name) return slot;
  return std::nullopt;
}

std::string_view name_text(uint32_t number) {
  return string_at(list_at(record_at<Root>(table_root).names)[number]);
}

uint32_t find_scope(const Environment& environment, unsigned level) {
  return list_at(record_at<Root>(table_root).scopes)[environment.index() * level_count + level];
}

void LazyLevel::declare(uint32_t name) {
  const auto entries = list_at(scope_);
  const auto entry = std::ranges::lower_bound(entries, scope_entry(name, 0));
  if (entry == entries.end() || *entry >> offset_bits != name) return;
  declared_.resize(entries.size());
  if (declared_[entry - entries.begin()]) return;

  const TString* text = NewPoolTString(name_text(name).data());
  for (const uint32_t record : list_at(*entry - scope_entry(name, 0))) {
    if (record_at<SymbolKind>(record) == SymbolKind::function)
      declare_function(text, record);
    else
      declare_variable(*text, record);
  }
  declared_[entry - entries.begin()] = true;
}

void LazyLevel::declare_function(const TString* name, uint32_t offset) {
  const auto record = record_at<FunctionRecord>(offset);
  auto* function = new TFunction(name, *signature_type(record.result), TOperator(record.op));
  const auto parameters = list_at(record.parameters);
  for (size_t i = 0; i < parameters.size(); i += 2) {
    TString* parameter_name = parameters[i + 1] ? NewPoolTString(text_at(parameters[i + 1])) : nullptr;
    TParameter parameter = {parameter_name, signature_type(parameters[i]), nullptr};
    function->addParameter(parameter);
  }
  set_extensions(*function, record.extensions);
  function->setDefined();
  function->makeReadOnly();
  symbols_.insert(function->getMangledName(), function);
}

void LazyLevel::declare_variable(const TString& name, uint32_t offset) {
  if (symbols_.find(name)) return;  // It came with another member of its block.
  const auto record = record_at<VariableRecord>(offset);
  TVariable* variable = read_variable(record);
  // The offset tells variables apart, is the same for an alias, and does not depend on the order of use.
  variable->setUniqueId(int64_t(level_) * (TSymbolTable::uniqueIdMask + 1) + offset);
  if (record.kind == SymbolKind::variable) {
    if (is_shared(level_)) variable->makeReadOnly();
    symbols_.insert(name, variable);
    return;
  }
  symbols_.insertAnonymousMembers(*variable, 0);
  if (!is_shared(level_)) return;
  for (const TTypeLoc& member : *variable->getType().getStruct())
    symbols_.find(member.type->getFieldName())->makeReadOnly();
}

/// Functions exist only in shared levels, which are never destroyed, so their signatures can share types.
TType* LazyLevel::signature_type(uint32_t record) {
  TType*& type = signature_types_[record];
  if (!type) type = read_type(record);
  return type;
}

}  // namespace mezzo::frontend::builtins
