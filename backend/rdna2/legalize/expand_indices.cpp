// An access with a dynamic index becomes one access for each value of the index: a load picks among them, and
// a store writes each element either the new value or its old one. An index out of range reads element 0.
#include <algorithm>

#include "backend/rdna2/legalize/legalize.h"
#include "ir/deref.h"
#include "ir/rewriter.h"

namespace mezzo::rdna2 {
namespace {

using namespace ir;

/// Beyond this, selects cost more than the latency of scratch memory.
constexpr uint64_t max_register_lanes = 32;

/// Exact only up to the limit.
uint64_t lane_count(const Types& types, TypeId id) {
  const Type& type = types[id];
  if (type.is_leaf()) return type.value.lanes();
  uint64_t count = type.length == 0 ? 0 : type.length * lane_count(types, type.element);
  for (const Member& member : type.members) count += lane_count(types, member.type);
  return std::min(count, max_register_lanes + 1);
}

bool stays_in_registers(const Shader& shader, const Variable& variable) {
  if (variable.mode == Mode::input || variable.mode == Mode::output) return true;
  return (variable.mode == Mode::local || variable.mode == Mode::private_) &&
         lane_count(shader.types, variable.type) <= max_register_lanes;
}

bool has_dynamic_index(const Function& function, const Inst& deref) {
  return deref.op == Op::deref_index && !function.operands(deref)[1].is_constant();
}

bool is_access(Op op) {
  return op == Op::load || op == Op::store ||
         (op >= Op::interpolate_at_centroid && op <= Op::interpolate_at_offset);
}

class IndexExpander final : public Rewriter {
 public:
  IndexExpander(Builder& builder, const Function& source, const std::vector<uint8_t>& expands)
      : Rewriter(builder, source), expands_(expands) {}

 private:
  struct Access {
    const Inst& inst;
    Ref argument;
    DerefPath path;
  };

  Ref visit(Id, const Inst& inst, Refs operands) override {
    const VariableId variable = is_access(inst.op) ? accessed_variable(old, inst) : unset;
    if (variable == unset || !expands_[variable]) return b.clone(inst, operands);
    const Access access{inst, optional_operand(operands, 1), path_of(old, old.operands(inst)[0])};
    return descend(access, 1, b.deref_var(variable), b.boolean(true));
  }

  /// `deref` stands for the first `depth` steps of the path, when `reached` holds.
  Ref descend(const Access& access, size_t depth, Ref deref, Ref reached) {
    if (depth == access.path.size()) return perform(access, deref, reached);
    const Inst& step = old[access.path[depth]];
    if (step.op == Op::deref_field)
      return descend(access, depth + 1, b.deref_field(deref, step.imm), reached);
    const Ref index = b.canonical(mapped(old.operands(step)[1]));
    if (index.is_constant()) return descend(access, depth + 1, b.deref_index(deref, index), reached);

    const Type& whole = b.shader().types[b.pointee(deref)];
    const uint32_t count = std::max(whole.is_leaf() ? whole.value.lanes() : whole.length, 1u);
    Ref result;
    for (uint32_t element = 0; element < count; ++element) {
      const Ref is_picked = b.ieq(index, b.integer(b.type_of(index), element));
      const Ref value =
          descend(access, depth + 1, b.deref_index(deref, b.i32(element)), b.band(reached, is_picked));
      result = result && value ? b.choose(is_picked, value, result) : value;
    }
    return result;
  }

  Ref perform(const Access& access, Ref deref, Ref reached) {
    Ref operands[] = {deref, access.argument};
    if (access.inst.op == Op::store) operands[1] = b.choose(reached, access.argument, b.load(deref));
    return b.clone(access.inst, operands);
  }

  const std::vector<uint8_t>& expands_;
};

}  // namespace

bool expand_indices(Shader& shader) {
  const Function& function = shader.entry();
  std::vector<uint8_t> expands;
  for (Id id = 0; id < function.size(); ++id) {
    if (!has_dynamic_index(function, function[id])) continue;
    const VariableId variable = root_variable(function, function.ref(id));
    if (variable == unset || !stays_in_registers(shader, shader.variables[variable])) continue;
    expands.resize(shader.variables.size());
    expands[variable] = true;
  }
  if (expands.empty()) return false;
  rewrite_with<IndexExpander>(shader, shader.entry(), expands);
  return true;
}

}  // namespace mezzo::rdna2
