// JSON in which every value knows its position, so that a wrong value gets a located error like wrong syntax.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ir/diagnostics.h"

namespace mezzo::cli {

struct Json {
  enum class Kind : uint8_t { null, boolean, integer, real, string, array, object };

  Kind kind = Kind::null;
  SourceLoc loc;
  double real = 0;       ///< Any number or boolean.
  uint64_t integer = 0;  ///< An integer or boolean, in two's complement.
  std::string text;
  std::vector<Json> items;  ///< Of an array or an object.
  std::string key;          ///< Within an object.
  SourceLoc key_loc;

  bool is(Kind wanted) const { return kind == wanted; }
  const Json* member(std::string_view name) const;
  [[noreturn]] void fail(const std::string& message) const { throw CompileError(loc, message); }
};

/// Comments are allowed. Throws CompileError, located in file 0.
Json parse_json(std::string_view text);

}  // namespace mezzo::cli
