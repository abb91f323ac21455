#include "ir/text/labels.h"

#include <algorithm>

#include "ir/deref.h"
#include "ir/text/spelling.h"

namespace mezzo::ir::text {
namespace {

// The innermost variable or member on the way to a deref.
NameId place_name(const Shader& shader, const Function& function, Ref deref) {
  while (function.is(deref, Op::deref_index)) deref = function.operands(deref.id())[0];
  const Inst& inst = function[deref.id()];
  if (inst.op == Op::deref_var) return shader.variables[inst.imm].name;
  if (inst.op != Op::deref_field) return 0;
  return shader.types[pointee(function, function.operands(inst)[0])].members[inst.imm].name;
}

}  // namespace

std::string LabelMaker::make(std::string_view name, std::string_view neighbour) {
  const std::string_view base = !name.empty() ? name : !neighbour.empty() ? neighbour : "t";
  const std::string word = std::ranges::all_of(base, is_word_character) ? std::string(base) : quoted(base);
  if (name.empty()) return make_near(word);
  const uint32_t count = ++counts_[word].named;
  return count == 1 ? word : word + '~' + std::to_string(count);
}

std::string LabelMaker::make_near(const std::string& label) {
  return label + '-' + std::to_string(++counts_[label].unnamed);
}

std::vector<std::string> value_labels(const Shader& shader, const Function& function) {
  LabelMaker maker;
  std::vector<std::string> labels(function.size());
  for (Id id = 0; id < function.size(); ++id)
    if (function[id].name && !function[id].type.is_none())
      labels[id] = maker.make(shader.names[function[id].name]);

  // Each unnamed value borrows the label that its first user has, or borrows.
  struct Stem {
    Id value = unset;
    NameId place = 0;
  };
  std::vector<Stem> stems(function.size());
  for (Id id = function.size(); id-- > 0;) {
    const Inst& inst = function[id];
    const Refs operands = function.operands(inst);
    NameId place = is_deref(inst.op) ? place_name(shader, function, function.ref(id)) : 0;
    if (inst.op == Op::load || inst.op == Op::store) place = place_name(shader, function, operands[0]);
    if (place) stems[id] = {.place = place};
    if (!labels[id].empty()) stems[id] = {.value = id};
    for (Ref operand : operands)
      if (operand.is_value() && (stems[id].place || stems[id].value != unset))
        stems[operand.id()] = stems[id];
  }
  for (Id id = 0; id < function.size(); ++id) {
    if (function[id].type.is_none() || !labels[id].empty()) continue;
    labels[id] = stems[id].value == unset ? maker.make({}, shader.names[stems[id].place])
                                          : maker.make_near(labels[stems[id].value]);
  }
  return labels;
}

}  // namespace mezzo::ir::text
