// Precision is read from declarations only. glslang's expression nodes cannot be trusted: it pushes
// precision down into any node that lacks one, which turns a missing highp into a wrong mediump.
#include "frontend/precision/declarations.h"

#include <algorithm>

#include <glslang/MachineIndependent/localintermediate.h>

#include "frontend/parse/parse.h"
#include "frontend/precision/rules.h"

namespace mezzo::frontend {

using namespace glslang;

Declarations::Declarations(const ParsedShader& shader, const Options& options, PrecisionTable& table)
    : shader_(shader), options_(options), table_(table) {
  const ParseFacts& facts = *shader.facts;
  table.declarations.reserve(facts.declarations.size() + 16);
  for (const Declared& declared : facts.declarations) add(declared);
  origins_.reserve(facts.origins.size());
  for (const ConstantOrigin& origin : facts.origins)
    origins_.push_back(origin.declaration != ConstantOrigin::none
                           ? table.declarations[origin.declaration].verdict
                           : higher(origins_[origin.left], origins_[origin.right]));
}

Level Declarations::declared_level(const Declared& declared) const {
  if (!takes_precision(declared.scalar)) return Level::none;
  const bool built_in = declared.name.starts_with("gl_");
  if (built_in && !shader_.tree->isEsProfile()) return Level::high;
  const bool is_medium = declared.precision == EpqLow || declared.precision == EpqMedium;
  const bool overridden = std::ranges::any_of(
      is_medium ? options_.as_highp : options_.as_mediump, [&](const DeclarationName& wanted) {
        return wanted.name == declared.name && wanted.loc == locate(declared.loc);
      });
  return is_medium != overridden ? Level::medium : Level::high;
}

uint32_t Declarations::add(const Declared& declared) {
  const auto index = uint32_t(table_.declarations.size());
  table_.declarations.push_back({declared, {declared_level(declared), PrecisionReason::declaration, index}});
  return index;
}

/// glslang copies a struct for each layout that it is used with. The copies share one entry.
uint32_t Declarations::add_member(const Declared& declared) {
  const uint64_t key = std::hash<std::string_view>{}(declared.name) ^ uint64_t(declared.loc.line) << 24 ^
                       uint64_t(declared.loc.column);
  if (const uint32_t* known = members_by_content_.find(key)) {
    const Declared& other = table_.declarations[*known].declared;
    if (other.name == declared.name && other.precision == declared.precision &&
        other.scalar == declared.scalar)
      return *known;
  }
  const uint32_t index = add(declared);
  return members_by_content_[key] = index;
}

/// A struct's storage depends on all of its members, also those that no expression names.
void Declarations::add_members(const TType& type) {
  if (!type.isStruct() || std::exchange(seen_structs_[key_of(type.getStruct())], true)) return;
  for (const TTypeLoc& member : *type.getStruct()) of_member(member);
}

uint32_t Declarations::of_symbol(const TIntermSymbol& symbol) {
  if (const uint32_t* known = table_.declaration_by_key.find(key_of(symbol))) return *known;
  add_members(symbol.getType());
  const uint32_t* recorded = shader_.facts->variables.find(key_of(symbol));
  const TQualifier& qualifier = symbol.getQualifier();
  const auto kind = qualifier.isParamInput() || qualifier.isParamOutput() ? Declared::Kind::parameter
                                                                          : Declared::Kind::variable;
  const uint32_t index =
      recorded ? *recorded
               : add(Declared::of(view(symbol.getName()), symbol.getLoc(), symbol.getType(), kind));
  table_.declarations[index].declared.exact |=
      qualifier.invariant || qualifier.noContraction;  // May come later.
  return table_.declaration_by_key[key_of(symbol)] = index;
}

uint32_t Declarations::of_member(const TTypeLoc& member) {
  if (const uint32_t* known = table_.declaration_by_key.find(key_of(member.type))) return *known;
  add_members(*member.type);
  const std::string_view name = view(member.type->getFieldName());
  const TSourceLoc loc = name.starts_with("gl_") ? TSourceLoc{} : member.loc;
  const uint32_t index = add_member(Declared::of(name, loc, *member.type, Declared::Kind::member));
  return table_.declaration_by_key[key_of(member.type)] = index;
}

uint32_t Declarations::of_result(const TIntermAggregate& function) {
  if (const uint32_t* known = table_.declaration_by_key.find(key_of(&function))) return *known;
  add_members(function.getType());
  const uint32_t index = add(
      Declared::of(function_name(function), function.getLoc(), function.getType(), Declared::Kind::result));
  return table_.declaration_by_key[key_of(&function)] = index;
}

std::optional<uint32_t> Declarations::of_access(const Node& access) {
  const Node* node = &access;
  for (; is_access(operator_of(*node)); node = node->getAsBinaryNode()->getLeft())
    if (operator_of(*node) == EOpIndexDirectStruct)
      return of_member(selected_member(*node->getAsBinaryNode()));
  if (const TIntermSymbol* symbol = node->getAsSymbolNode()) return of_symbol(*symbol);
  return std::nullopt;
}

Verdict Declarations::of_constant(const TIntermConstantUnion& constant) const {
  const uint32_t origin = shader_.facts->origin_of(constant);
  return origin == ConstantOrigin::none ? Verdict{} : origins_[origin];
}

}  // namespace mezzo::frontend
