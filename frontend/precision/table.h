// The precision of every expression and declaration of a shader, in a table beside glslang's tree.
#pragma once

#include "frontend/ast/parse_facts.h"
#include "frontend/precision/report.h"
#include "ir/diagnostics.h"

namespace mezzo::frontend {

struct Options;
struct ParsedShader;

/// Ordered so that an operation has the highest level among its operands.
enum class Level : uint8_t {
  none,
  medium,  ///< mediump or lowp.
  kept,    ///< mediump by the language, but known not to work in 16 bits.
  high,
};

/// A level with its cause.
struct Verdict {
  Level level = Level::none;
  PrecisionReason reason = PrecisionReason::no_context;
  uint32_t declaration = 0;              ///< When the reason is a declaration.
  const TIntermNode* witness = nullptr;  ///< Otherwise the constant, call, operand or loop at fault.
};

inline const Verdict& higher(const Verdict& a, const Verdict& b) { return b.level > a.level ? b : a; }

struct DeclarationState {
  Declared declared;
  Verdict verdict;
  uint32_t writes = 0;             ///< The places that give it a value, calls included.
  bool modified = false;           ///< For a variable: some statement writes it, or any part of it.
  const Node* assigned = nullptr;  ///< The value last assigned to the whole variable.
};

/// A place where a mediump value meets something that 16 bits cannot hold.
struct Misfit {
  Verdict kept;
  uint32_t declaration;  ///< The mediump one.
};

/// Which mediump integers get 16 bits.
enum class IntegerWidths : uint8_t { all, vectors, none };

struct PrecisionTable {
  std::vector<DeclarationState> declarations;
  FlatMap<uint32_t> declaration_by_key;  ///< Of symbols, members' types and function definitions.
  FlatMap<Verdict> verdicts;             ///< By node: the precision at which its operation runs.
  std::vector<const glslang::TIntermOperator*> operations;  ///< Operands come before their users.
  std::vector<Misfit> misfits;
  IntegerWidths integers = IntegerWidths::all;

  /// Whether mediump values of this type should take 16 bits, as opposed to only being allowed to.
  bool is_worth_narrowing(const glslang::TType& type) const;

  bool lowered(const Node& node) const {
    const Verdict* verdict = verdicts.find(key_of(&node));
    return verdict && verdict->level == Level::medium;
  }
  bool lowered_variable(const glslang::TIntermSymbol& symbol) const { return is_medium(key_of(symbol)); }
  bool lowered_member(const glslang::TTypeLoc& member) const { return is_medium(key_of(member.type)); }
  bool lowered_result(const glslang::TIntermAggregate& function) const {
    return is_medium(key_of(&function));
  }

  const DeclarationState* declaration_at(uint64_t key) const {
    const uint32_t* index = declaration_by_key.find(key);
    return index ? &declarations[*index] : nullptr;
  }

 private:
  bool is_medium(uint64_t key) const {
    const DeclarationState* state = declaration_at(key);
    return state && state->verdict.level == Level::medium;
  }
};

/// Decides every precision from declarations alone, with any overrides that `options` has.
PrecisionTable infer_precision(const ParsedShader& shader, const Options& options);

IntegerWidths profitable_integer_widths(const PrecisionTable& table);

/// The type that an operation works on: its operand's for a comparison or conversion, else its own.
const glslang::TType& deciding_type(const Node& node);

/// Warns of what provably goes wrong on a device that runs mediump in 16 bits.
void warn_of_hazards(const ParsedShader& shader, const PrecisionTable& table, Diagnostics& diagnostics);

PrecisionCause describe_cause(const ParsedShader& shader, const PrecisionTable& table,
                              const Verdict& verdict);
/// The width of an operation that has a verdict, and its cause.
std::pair<bool, PrecisionCause> explain_width(const ParsedShader& shader, const PrecisionTable& table,
                                              const Node& node);
PrecisionReport report_precision(const ParsedShader& shader, const PrecisionTable& table);

/// The tree as indented text, with the width of each expression and its cause.
std::string print_ast(const ParsedShader& shader, const PrecisionTable& table);

}  // namespace mezzo::frontend
