// How each operator and built-in function gets its precision, and what fits in 16 bits.
#pragma once

#include <optional>

#include "frontend/ast/parse_facts.h"

namespace mezzo::frontend {

struct PrecisionRule {
  enum class Result : uint8_t {
    operation,  ///< That of the operation.
    low_in_es,  ///< mediump or lowp in GLSL ES, highp on desktop.
  };
  static constexpr uint8_t every = 255;

  /// How many leading operands decide the operation's precision. With none, it is highp.
  uint8_t deciding_operands = 0;
  Result result = Result::operation;
};

/// An operator that this does not know is highp, which is always legal.
PrecisionRule precision_rule(glslang::TOperator op);

/// Whether a precision qualifier means anything for this scalar type.
inline bool takes_precision(glslang::TBasicType type) {
  return type == glslang::EbtFloat || type == glslang::EbtInt || type == glslang::EbtUint ||
         type == glslang::EbtSampler;
}

/// Whether `value` survives in 16 bits: a float becomes neither zero nor infinite, an integer stays itself.
bool fits_16_bits(glslang::TBasicType type, double value);

/// The first float, int or uint component of `constant` that does not fit in 16 bits.
std::optional<double> first_misfit(const glslang::TIntermConstantUnion& constant);

/// The operator's symbol, the constructed type or the function's name.
std::string operation_name(const glslang::TIntermOperator& node, const ParseFacts& facts);

}  // namespace mezzo::frontend
