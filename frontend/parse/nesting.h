// Refuses, from the tokens alone, expressions and structs that glslang could not walk.
//
// The parser bounds its own stack, and with it all nesting to the right. A chain such as `a + b + c ...`
// needs no stack to parse, yet gives a tree as deep as it is long, which glslang then walks by recursion.
// Likewise it walks a struct as a tree, however often the members repeat one type.
#pragma once

#include <glslang/MachineIndependent/preprocessor/PpContext.h>

#include <string>
#include <vector>

#include "frontend/parse/messages.h"

namespace mezzo::frontend {

class NestingCheck {
 public:
  NestingCheck(glslang::TSymbolTable& table, Messages& messages) : table_(table), messages_(messages) {}

  void see(int kind, const glslang::TPpToken& token);

 private:
  /// A statement, or an open bracket in one. The tree of its current item is no deeper than `operators` +
  /// `inner`.
  struct Group {
    bool is_list = false;  ///< Whether commas separate items, or are operators.
    size_t operators = 0;
    size_t inner = 0;
    size_t earlier_items = 0;

    size_t depth() const { return std::max(earlier_items, operators + inner); }
  };

  void see_name(std::string_view name);
  void see_punctuation(int kind);
  void check_structs(const glslang::TSourceLoc& loc);

  glslang::TSymbolTable& table_;
  Messages& messages_;
  std::vector<Group> groups_ = {{}};
  int previous_ = 0;
  bool after_callee_ = false;
  bool after_struct_keyword_ = false;
  std::vector<std::string> open_structs_;
};

}  // namespace mezzo::frontend
