// What a look at all accesses to a variable allows:
// - a buffer that nothing can write is unchanging, so its loads can be shared and moved;
// - a private array that is only given constants, ahead of its reads, is a table;
// - a store goes if nothing reads its variable, or if it is overwritten before anything could see it.
#include "ir/deref.h"
#include "ir/liveness.h"
#include "ir/rewriter.h"
#include "passes/passes.h"

namespace mezzo::passes {
namespace {

using namespace ir;

constexpr uint32_t max_table_leaves = 1 << 16;
constexpr size_t max_pending_stores = 8;

bool is_private(Mode mode) { return mode == Mode::local || mode == Mode::private_; }

// Whether an operation can write buffer memory that has no deref here: a texel buffer may be bound to the
// same bytes.
bool writes_unnamed_memory(Op op) {
  return op == Op::image_store || op == Op::image_atomic || op == Op::trace_ray ||
         op == Op::execute_callable || op == Op::report_intersection;
}

class MemoryFacts {
 public:
  explicit MemoryFacts(Shader& shader)
      : shader_(shader), function_(shader.entry()), uses_(shader.variables.size()) {}

  // A flag for each store to drop. Changes the variables that turn out constant.
  bool find(std::vector<uint8_t>& dropped) {
    const std::vector<uint8_t> live = find_live(function_);
    dropped.assign(function_.size(), false);
    for (Id id = 0; id < function_.size(); ++id) {
      if (!live[id]) continue;
      record(id);
      find_overwritten(id, dropped);
    }
    bool changed = false;
    for (VariableId id = 0; id < uses_.size(); ++id) changed |= settle(shader_.variables[id], uses_[id]);
    for (Id id = 0; id < function_.size(); ++id) {
      const VariableId variable =
          function_[id].op == Op::store ? accessed_variable(function_, function_[id]) : unset;
      if (variable != unset && uses_[variable].needs_no_stores) dropped[id] = true;
      changed |= dropped[id];
    }
    return changed;
  }

 private:
  struct Uses {
    bool is_read = false;
    bool is_written = false;
    bool is_live_memory = false;
    bool varies = false;  // a store gives it something but its one constant content
    bool needs_no_stores = false;
    std::vector<Ref> contents;
  };

  void record(Id id) {
    const Inst& inst = function_[id];
    writes_buffers_ |= writes_unnamed_memory(inst.op);
    if (is_deref(inst.op) || has(inst.op, property::lanewise)) return;
    const Refs operands = function_.operands(inst);
    for (Ref operand : operands) {
      if (!operand.is_value() || function_[operand.id()].type != Scalar::ptr) continue;
      const Mode mode = mode_of(shader_, function_, operand);
      const bool writes = has(inst.op, property::writes);
      writes_buffers_ |=
          writes && (mode == Mode::storage || mode == Mode::device || mode == Mode::atomic_counter);
      const VariableId variable = root_variable(function_, operand);
      if (variable == unset) continue;
      Uses& uses = uses_[variable];
      if (mode == Mode::storage) {
        const Access access = access_of(shader_, function_, operand);
        uses.is_live_memory |= access.volatile_ || access.coherence != Coherence::none;
      }
      if (writes && is_private(mode) && !uses.varies)
        uses.varies = inst.op != Op::store || !record_constant(uses, inst);
      uses.is_written |= writes;
      uses.is_read |= inst.op != Op::store;
    }
  }

  // If each leaf is only ever given one constant, a read sees that or, before the store, what GLSL leaves
  // undefined.
  bool record_constant(Uses& uses, const Inst& store) {
    const Refs operands = function_.operands(store);
    const DerefPath path = path_of(function_, operands[0]);
    const Types& types = shader_.types;
    const uint32_t leaves = types.leaf_count(function_[path[0]].aux);
    if (uses.is_read || !operands[1].is_constant() || store.imm + 1 != 1u << operands[1].lanes() ||
        leaves > max_table_leaves)
      return false;

    uint32_t leaf = 0;
    for (size_t depth = 1; depth < path.size(); ++depth) {
      const Inst& step = function_[path[depth]];
      const TypeId whole = function_[path[depth - 1]].aux;
      const Ref index = optional_operand(function_.operands(step), 1);
      if (types[whole].length_expression ||
          (index && (!index.is_constant() || shader_.constants.bits(index) >= types[whole].length)))
        return false;
      leaf += types.leaf_offset(whole, index ? uint32_t(shader_.constants.bits(index)) : step.imm);
    }
    uses.contents.resize(leaves);
    if (uses.contents[leaf] && uses.contents[leaf] != operands[1]) return false;
    uses.contents[leaf] = operands[1];
    return true;
  }

  bool settle(Variable& variable, Uses& uses) const {
    if (variable.mode == Mode::storage && !variable.unchanging && uses.is_read) {
      variable.unchanging =
          !uses.is_written && !uses.is_live_memory && (!writes_buffers_ || variable.qualifiers.restrict);
      return variable.unchanging;
    }
    const bool is_hidden =
        is_private(variable.mode) || (variable.mode == Mode::shared &&
                                      !shader_.types[shader_.types.without_arrays(variable.type)].is_block);
    if (!is_hidden || !uses.is_written) return false;
    uses.needs_no_stores = !uses.is_read;
    if (uses.is_read && is_private(variable.mode) && !uses.varies &&
        !std::ranges::contains(uses.contents, Ref())) {
      variable.mode = Mode::table;
      variable.initializer = std::move(uses.contents);
      uses.needs_no_stores = true;
    }
    return false;
  }

  void find_overwritten(Id id, std::vector<uint8_t>& dropped) {
    const Inst& inst = function_[id];
    const Refs operands = function_.operands(inst);
    const auto place = [&](Id store) { return function_.operands(store)[0]; };
    if (inst.op == Op::store) {
      const Access access = access_of(shader_, function_, operands[0]);
      if (access.volatile_ || access.coherence != Coherence::none) return pending_.clear();
      for (Id earlier : pending_)
        dropped[earlier] |= place(earlier) == operands[0] && !(function_[earlier].imm & ~inst.imm);
      if (pending_.size() == max_pending_stores) pending_.erase(pending_.begin());
      pending_.push_back(id);
    } else if (inst.op == Op::load) {
      if (!inst.is(flag::unchanging))
        std::erase_if(pending_,
                      [&](Id store) { return may_alias(shader_, function_, place(store), operands[0]); });
    } else if (!has(inst.op, property::pure)) {
      pending_.clear();
    }
  }

  Shader& shader_;
  const Function& function_;
  std::vector<Uses> uses_;
  std::vector<Id> pending_;  // recent stores that nothing has read
  bool writes_buffers_ = false;
};

class StoreDropper final : public Rewriter {
 public:
  StoreDropper(Builder& builder, const Function& source, const std::vector<uint8_t>& dropped)
      : Rewriter(builder, source), dropped_(dropped) {}

 private:
  Ref visit(Id id, const Inst& inst, Refs operands) override {
    return dropped_[id] ? Ref() : b.clone(inst, operands);
  }

  const std::vector<uint8_t>& dropped_;
};

// Most shaders only read inputs and uniforms, and write each output once.
bool has_changing_memory(const Shader& shader) {
  const bool stores_outputs_once = shader.stage == Stage::vertex || shader.stage == Stage::fragment;
  return std::ranges::any_of(shader.entry().insts, [&](const Inst& inst) {
    if (inst.op != Op::load && inst.op != Op::store) return false;
    return !inst.is(flag::unchanging) &&
           !(stores_outputs_once &&
             mode_of(shader, shader.entry(), shader.entry().operands(inst)[0]) == Mode::output);
  });
}

}  // namespace

void simplify_memory(Shader& shader) {
  std::vector<uint8_t> dropped;
  if (has_changing_memory(shader) && MemoryFacts(shader).find(dropped))
    rewrite_with<StoreDropper>(shader, shader.entry(), dropped);
}

}  // namespace mezzo::passes
