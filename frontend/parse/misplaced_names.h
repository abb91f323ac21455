// Refuses, from the tokens alone, two misplaced names that glslang does not catch.
#pragma once

#include <glslang/MachineIndependent/preprocessor/PpContext.h>

#include "frontend/parse/messages.h"

namespace mezzo::frontend {

class MisplacedNames {
 public:
  explicit MisplacedNames(Messages& messages) : messages_(messages) {}

  /// `name` is empty unless the token is an identifier.
  void see(int kind, std::string_view name, const glslang::TSourceLoc& loc);

 private:
  Messages& messages_;
  int previous_ = 0;
  int open_braces_ = 0;
  bool in_layout_ = false;
  bool after_block_name_ = false;
};

}  // namespace mezzo::frontend
