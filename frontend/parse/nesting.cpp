#include "frontend/parse/nesting.h"

#include <fmt/format.h>

#include "frontend/parse/limits.h"
#include "frontend/parse/parse.h"

namespace mezzo::frontend {
namespace {

using namespace glslang;

bool is_constant(int kind) { return kind >= PpAtomConstInt && kind <= PpAtomConstString; }

bool fits(const TType& type, size_t depth, size_t& members) {
  if (!type.isStruct() || !type.getStruct()) return true;
  members += type.getStruct()->size();
  if (depth == limits::struct_depth || members > limits::struct_members) return false;
  return std::ranges::all_of(*type.getStruct(),
                             [&](const TTypeLoc& member) { return fits(*member.type, depth + 1, members); });
}

}  // namespace

void NestingCheck::see(int kind, const TPpToken& token) {
  if (kind == PpAtomIdentifier) {
    see_name(token.name);
  } else if (!is_constant(kind)) {
    see_punctuation(kind);
    after_callee_ = kind == ']';
    after_struct_keyword_ = false;
    if (kind == ';' && !open_structs_.empty()) check_structs(token.loc);
    if (groups_.back().depth() > limits::expression_depth)
      messages_.fail(locate(token.loc), fmt::format("the expression passes the nesting limit of {} operators",
                                                    limits::expression_depth));
  }
  previous_ = kind;
}

void NestingCheck::see_name(std::string_view name) {
  if (after_struct_keyword_) open_structs_.emplace_back(name);
  after_struct_keyword_ = name == "struct";
  after_callee_ = name != "if" && name != "for" && name != "while" && name != "switch" && name != "return" &&
                  name != "else" && name != "do" && name != "case";
}

void NestingCheck::see_punctuation(int kind) {
  Group& group = groups_.back();
  const bool in_brackets = groups_.size() > 1;
  if (kind == '(' || kind == '[' || (kind == '{' && (in_brackets || previous_ == '='))) {
    ++group.operators;
    groups_.push_back({.is_list = kind == '{' || (kind == '(' && after_callee_)});
  } else if (in_brackets && (kind == ')' || kind == ']' || kind == '}')) {
    const size_t depth = group.depth();
    groups_.pop_back();
    groups_.back().inner = std::max(groups_.back().inner, depth);
  } else if (kind == ';' || kind == '{' || kind == '}') {
    group = {};
  } else if (kind == ',' && group.is_list) {
    group = {.is_list = true, .earlier_items = group.depth()};
  } else {
    ++group.operators;
  }
}

/// A struct enters the symbol table at its closing brace, so by the next semicolon it can be found.
void NestingCheck::check_structs(const TSourceLoc& loc) {
  const TSymbol* symbol = table_.find(open_structs_.back().c_str());
  if (!symbol || !symbol->getType().isStruct()) return;
  size_t members = 0;
  if (!fits(symbol->getType(), 0, members))
    messages_.fail(locate(loc),
                   fmt::format("struct '{}' passes the limit of {} members in all, or of {} levels",
                               open_structs_.back(), limits::struct_members, limits::struct_depth));
  open_structs_.pop_back();
}

}  // namespace mezzo::frontend
