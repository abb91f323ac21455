// What glslang knows while it parses but leaves out of its tree: where variables are declared, which
// const variables went into a folded constant, and how built-in functions are spelled.
#pragma once

#include "frontend/ast/tree.h"

namespace mezzo::frontend {

/// Something that carries a precision qualifier. Names live in glslang's pool, as the tree does.
struct Declared {
  enum class Kind : uint8_t { variable, member, parameter, result };

  std::string_view name;
  glslang::TSourceLoc loc;  ///< Line 0 for a built-in variable.
  glslang::TPrecisionQualifier precision;
  glslang::TStorageQualifier storage;
  glslang::TBasicType scalar;
  Kind kind;
  bool exact;  ///< `precise` or `invariant`.
  bool is_vector;

  static Declared of(std::string_view name, const glslang::TSourceLoc& loc, const glslang::TType& type,
                     Kind kind) {
    const glslang::TQualifier& qualifier = type.getQualifier();
    return {name,
            loc,
            qualifier.precision,
            qualifier.storage,
            type.getBasicType(),
            kind,
            qualifier.noContraction || qualifier.invariant,
            type.isVector()};
  }
};

/// The const variables behind a constant: one declaration, or two earlier origins.
struct ConstantOrigin {
  static constexpr uint32_t none = ~0u;

  uint32_t declaration = none;
  uint32_t left = none;
  uint32_t right = none;
  bool highp = false;
};

struct ParseFacts {
  std::vector<Declared> declarations;
  FlatMap<uint32_t> variables;  ///< From a symbol's id to its declaration.
  std::vector<ConstantOrigin> origins;
  FlatMap<uint32_t> origin_by_node;
  FlatMap<uint32_t> highp_origin_by_place;
  FlatMap<std::string_view> built_in_names;  ///< By operator.
  FlatMap<uint8_t> seen_labels;              ///< By a hash of the switch and the value of the case.

  /// An index into `origins`, or ConstantOrigin::none for a constant made of literals.
  uint32_t origin_of(const glslang::TIntermConstantUnion& constant) const;
};

/// While this lives, parses on its thread fill `facts`, and round each constant to its type as they fold.
class ParseRecorder {
 public:
  explicit ParseRecorder(ParseFacts& facts);
  ParseRecorder(const ParseRecorder&) = delete;
  ParseRecorder& operator=(const ParseRecorder&) = delete;
  ~ParseRecorder();
};

}  // namespace mezzo::frontend
