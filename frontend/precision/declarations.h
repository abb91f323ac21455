// Gives each variable, member, parameter and return value its entry in a PrecisionTable.
#pragma once

#include "frontend/precision/table.h"

namespace mezzo::frontend {

class Declarations {
 public:
  Declarations(const ParsedShader& shader, const Options& options, PrecisionTable& table);

  uint32_t of_symbol(const glslang::TIntermSymbol& symbol);
  uint32_t of_member(const glslang::TTypeLoc& member);
  uint32_t of_result(const glslang::TIntermAggregate& function);
  /// The variable or innermost member that an access chain selects from; nothing for any other expression.
  std::optional<uint32_t> of_access(const Node& access);

  /// The precision that a folded constant has from the const variables that went into it.
  Verdict of_constant(const glslang::TIntermConstantUnion& constant) const;

  DeclarationState& operator[](uint32_t index) { return table_.declarations[index]; }

 private:
  uint32_t add(const Declared& declared);
  uint32_t add_member(const Declared& declared);
  void add_members(const glslang::TType& type);
  Level declared_level(const Declared& declared) const;

  const ParsedShader& shader_;
  const Options& options_;
  PrecisionTable& table_;
  FlatMap<uint32_t> members_by_content_;
  FlatMap<bool> seen_structs_;
  std::vector<Verdict> origins_;
};

}  // namespace mezzo::frontend
