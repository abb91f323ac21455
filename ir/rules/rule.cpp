#include "ir/rules/rule.h"

#include <fmt/format.h>

#include "ir/text/spelling.h"

namespace mezzo::ir {
namespace {

std::string tree_text(const Node* node) {
  if (node->kind == Node::literal) return fmt::format("{}", node->number);
  if (node->kind == Node::variable)
    return variable_names[node->index] + (node->swizzle ? swizzle_suffix(node->swizzle, 0) : "");
  std::string text(name_of(node->op));
  const char* separator = "(";
  for (const Node* child = node + 1; child != node + node->size; child += child->size) {
    text += separator + tree_text(child);
    separator = ", ";
  }
  return text + ')';
}

}  // namespace

std::string to_string(const Rule& rule) {
  return tree_text(rule.pattern.nodes) + " -> " + tree_text(rule.replacement.nodes);
}

}  // namespace mezzo::ir
