// What precision inference decided and why, as plain data for tools that explain it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ir/source.h"

namespace mezzo::frontend {

/// Names a declaration in a way that holds from one compile of a source to the next.
struct DeclarationName {
  std::string name;
  SourceLoc loc;  ///< Unknown for a built-in variable.

  bool operator==(const DeclarationName&) const = default;
};

enum class DeclarationKind : uint8_t {
  variable,  ///< Local or private.
  constant,
  parameter,
  result,  ///< The return value of the named function.
  member,  ///< Of a struct or block.
  input,
  output,
  uniform,
  sampler,  ///< Or image.
  built_in,
};

/// Why an operation or declaration has its width.
enum class PrecisionReason : uint8_t {
  declaration,  ///< It follows a declaration.
  constant,     ///< It would be mediump, but a constant does not fit in 16 bits.
  shift,        ///< It would be mediump, but shifts by more than 15 bits.
  counter,      ///< It would be mediump, but a loop counter could not reach its bound.
  cost,         ///< A mediump integer, for which 16 bits would not pay.
  built_in,     ///< A built-in function has a result of fixed precision.
  sized_type,   ///< An operand has a type of explicit size, such as double.
  no_context,   ///< Neither operands nor consumers have a precision.
};

struct PrecisionCause {
  PrecisionReason reason = PrecisionReason::no_context;
  SourceLoc loc;                        ///< Of the declaration, constant, loop or call.
  std::optional<uint32_t> declaration;  ///< An index into PrecisionReport::declarations.
  std::string text;                     ///< Such as "'depth' is highp".
};

/// A declaration of a float, int, uint, sampler or image that the shader uses.
struct PrecisionDeclaration {
  DeclarationName name;
  DeclarationKind kind;
  bool is_float;
  bool declared_highp;   ///< As written, before any override.
  bool lowered;          ///< Its values are 16-bit. Interfaces and buffers still store 32 bits.
  PrecisionCause cause;  ///< The declaration itself, unless a constant keeps it at 32 bits.
};

/// An operator, constructor or built-in call that works on float, int or uint.
struct PrecisionDecision {
  SourceLoc loc;
  std::string operation;  ///< Such as "*", "vec3" or "normalize".
  std::string type;       ///< Of the result.
  bool lowered;
  PrecisionCause cause;
};

struct PrecisionReport {
  std::vector<PrecisionDeclaration> declarations;
  std::vector<PrecisionDecision> decisions;  ///< In the order of evaluation, function by function.
};

}  // namespace mezzo::frontend
