#include "ir/deref.h"

#include <algorithm>

namespace mezzo::ir {
namespace {

bool has_parent(const Inst& deref) { return deref.op == Op::deref_field || deref.op == Op::deref_index; }

Id root_of(const Function& function, Ref deref) {
  Id id = deref.id();
  while (has_parent(function[id])) id = function.operands(id)[0].id();
  return id;
}

void merge(Access& access, const Qualifiers& qualifiers) {
  access.coherence = std::max(access.coherence, qualifiers.coherence);
  access.volatile_ |= qualifiers.volatile_;
  access.readonly |= qualifiers.readonly;
  access.restrict |= qualifiers.restrict;
  access.non_private |= qualifiers.non_private;
  access.precise |= qualifiers.precise || qualifiers.invariant;
  access.mediump |= qualifiers.mediump;
  access.built_in = std::max(access.built_in, qualifiers.built_in);
}

bool roots_may_alias(const Shader& shader, const Inst& first, const Inst& second) {
  if (first.op == Op::param || second.op == Op::param) return true;
  const auto is_bound_memory = [&](const Inst& root) {
    if (root.op != Op::deref_var) return true;
    const Variable& variable = shader.variables[root.imm];
    return (variable.mode == Mode::storage || variable.mode == Mode::atomic_counter) &&
           !variable.qualifiers.restrict;
  };
  // Shared blocks all start at the same address.
  const auto is_shared_block = [&](const Inst& root) {
    return root.op == Op::deref_var && shader.variables[root.imm].mode == Mode::shared &&
           shader.types[shader.types.without_arrays(root.aux)].is_block;
  };
  return (is_bound_memory(first) && is_bound_memory(second)) ||
         (is_shared_block(first) && is_shared_block(second));
}

}  // namespace

VariableId root_variable(const Function& function, Ref deref) {
  if (!deref.is_value()) return unset;
  const Inst& root = function[root_of(function, deref)];
  return root.op == Op::deref_var ? root.imm : unset;
}

Mode mode_of(const Shader& shader, const Function& function, Ref deref) {
  const Inst& root = function[root_of(function, deref)];
  if (root.op == Op::deref_var) return shader.variables[root.imm].mode;
  return root.op == Op::param ? Mode::local : Mode::device;
}

Access access_of(const Shader& shader, const Function& function, Ref deref) {
  Access access;
  for (;; deref = function.operands(deref.id())[0]) {
    const Inst& step = function[deref.id()];
    access.nonuniform |= step.is(flag::nonuniform);
    if (step.op == Op::deref_var) merge(access, shader.variables[step.imm].qualifiers);
    if (!has_parent(step)) return access;
    if (step.op == Op::deref_field)
      merge(access, shader.types[pointee(function, function.operands(step)[0])].members[step.imm].qualifiers);
  }
}

DerefPath path_of(const Function& function, Ref deref) {
  DerefPath path{deref.id()};
  while (has_parent(function[path.back()])) path.push_back(function.operands(path.back())[0].id());
  std::reverse(path.begin(), path.end());
  return path;
}

bool may_alias(const Shader& shader, const Function& function, Ref first, Ref second) {
  if (first == second) return true;
  const Inst& first_root = function[root_of(function, first)];
  const Inst& second_root = function[root_of(function, second)];
  const bool same_variable =
      first_root.op == Op::deref_var && second_root.op == Op::deref_var && first_root.imm == second_root.imm;
  if (!same_variable && &first_root != &second_root) return roots_may_alias(shader, first_root, second_root);

  const DerefPath first_path = path_of(function, first), second_path = path_of(function, second);
  for (size_t depth = 1; depth < std::min(first_path.size(), second_path.size()); ++depth) {
    const Inst &a = function[first_path[depth]], &b = function[second_path[depth]];
    if (a.op == Op::deref_field) {
      if (a.imm != b.imm) return false;
      continue;
    }
    const Ref i = function.operands(a)[1], j = function.operands(b)[1];
    // Two descriptors of an array can be bound to one buffer, at any offsets.
    if (i != j && shader.types[shader.types.without_arrays(a.aux)].is_block) return true;
    if (i.is_constant() && j.is_constant() && shader.constants.bits(i) != shader.constants.bits(j))
      return false;
  }
  return true;
}

}  // namespace mezzo::ir
