// Puts the decisions of precision inference into words.
#include <fmt/format.h>

#include <algorithm>

#include "frontend/parse/parse.h"
#include "frontend/precision/rules.h"
#include "frontend/precision/table.h"

namespace mezzo::frontend {

using namespace glslang;

namespace {

DeclarationKind kind_of(const Declared& declared) {
  if (declared.name.starts_with("gl_")) return DeclarationKind::built_in;
  if (declared.kind == Declared::Kind::result) return DeclarationKind::result;
  if (declared.kind == Declared::Kind::parameter) return DeclarationKind::parameter;
  if (declared.scalar == EbtSampler) return DeclarationKind::sampler;
  if (declared.kind == Declared::Kind::member) return DeclarationKind::member;
  switch (declared.storage) {
    case EvqConst: return DeclarationKind::constant;
    case EvqVaryingIn: return DeclarationKind::input;
    case EvqVaryingOut: return DeclarationKind::output;
    case EvqUniform: return DeclarationKind::uniform;
    default: return DeclarationKind::variable;
  }
}

std::string describe_declaration(const Declared& declared, Level level) {
  const char* precision = level == Level::high ? "highp" : declared.precision == EpqLow ? "lowp" : "mediump";
  return fmt::format("'{}' {} {}", declared.name, declared.kind == Declared::Kind::result ? "returns" : "is",
                     precision);
}

std::string describe_witness(const ParsedShader& shader, const Verdict& verdict) {
  switch (verdict.reason) {
    case PrecisionReason::constant: {
      const double value = first_misfit(*verdict.witness->getAsConstantUnion()).value_or(0);
      const bool whole = verdict.witness->getAsTyped()->isIntegerDomain();
      return fmt::format("the constant {:.{}g} does not fit in 16 bits", value, whole ? 10 : 7);
    }
    case PrecisionReason::shift: return "the shift goes past 15 bits";
    case PrecisionReason::counter: return "a 16-bit counter would not reach the loop's bound";
    case PrecisionReason::built_in:
      return fmt::format("'{}' is {}", operation_name(*verdict.witness->getAsOperator(), *shader.facts),
                         verdict.level == Level::high ? "highp" : "mediump");
    default: return fmt::format("{} has a fixed size", type_name(verdict.witness->getAsTyped()->getType()));
  }
}

/// Whether something is lowered, and why, given the cause of its verdict.
std::pair<bool, PrecisionCause> with_cost(const Verdict& verdict, bool pays, PrecisionCause cause) {
  if (verdict.level != Level::medium || pays) return {verdict.level == Level::medium, std::move(cause)};
  return {false, {PrecisionReason::cost, {}, std::nullopt, "16-bit integers would not pay"}};
}

}  // namespace

/// The declaration's index is that of the table here; report_precision renumbers it.
PrecisionCause describe_cause(const ParsedShader& shader, const PrecisionTable& table,
                              const Verdict& verdict) {
  if (verdict.reason == PrecisionReason::declaration) {
    const Declared& declared = table.declarations[verdict.declaration].declared;
    return {verdict.reason, locate(declared.loc), verdict.declaration,
            describe_declaration(declared, verdict.level)};
  }
  if (!verdict.witness) return {verdict.reason, {}, std::nullopt, "nothing gives it a precision"};
  return {verdict.reason, locate(verdict.witness->getLoc()), std::nullopt, describe_witness(shader, verdict)};
}

std::pair<bool, PrecisionCause> explain_width(const ParsedShader& shader, const PrecisionTable& table,
                                              const Node& node) {
  const Verdict& verdict = *table.verdicts.find(key_of(&node));
  return with_cost(verdict,
                   table.is_worth_narrowing(node.getType()) && table.is_worth_narrowing(deciding_type(node)),
                   describe_cause(shader, table, verdict));
}

PrecisionReport report_precision(const ParsedShader& shader, const PrecisionTable& table) {
  PrecisionReport report;
  std::vector<uint32_t> renumbered(table.declarations.size());
  FlatMap<uint32_t> by_place;  // Each use of a const struct's member declares it anew.
  for (size_t i = 0; i < table.declarations.size(); ++i) {
    const Declared& declared = table.declarations[i].declared;
    const Verdict& verdict = table.declarations[i].verdict;
    if (verdict.level == Level::none) continue;
    DeclarationName name{std::string(declared.name), locate(declared.loc)};
    uint32_t& known =
        by_place[std::hash<std::string>{}(name.name) ^ uint64_t(name.loc.line) << 16 ^ name.loc.column];
    if (known == 0 || report.declarations[known - 1].name != name) {
      const bool highp =
          verdict.level == Level::high || (declared.precision != EpqLow && declared.precision != EpqMedium);
      const TType shape(declared.scalar, EvqTemporary, declared.is_vector ? 2 : 1);
      auto [lowered, cause] =
          with_cost(verdict, table.is_worth_narrowing(shape), describe_cause(shader, table, verdict));
      report.declarations.push_back({std::move(name), kind_of(declared), declared.scalar == EbtFloat, highp,
                                     lowered, std::move(cause)});
      known = uint32_t(report.declarations.size());
    }
    renumbered[i] = known - 1;
  }
  for (const TIntermOperator* node : table.operations) {
    if (node->getBasicType() == EbtSampler || node->getBasicType() == EbtVoid) continue;
    auto [lowered, cause] = explain_width(shader, table, *node);
    report.decisions.push_back({locate(node->getLoc()), operation_name(*node, *shader.facts),
                                type_name(node->getType()), lowered, std::move(cause)});
  }
  const auto renumber = [&](PrecisionCause& cause) {
    if (cause.declaration) cause.declaration = renumbered[*cause.declaration];
  };
  for (PrecisionDeclaration& declaration : report.declarations) renumber(declaration.cause);
  for (PrecisionDecision& decision : report.decisions) renumber(decision.cause);
  return report;
}

}  // namespace mezzo::frontend
