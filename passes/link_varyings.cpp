// Optimizes across the stages of a program. Constants flow forwards: a component that only ever gets one
// constant holds that, or else is undefined, and interpolating it changes nothing. Then deadness flows
// backwards, so that a varying which is only handed on dies in every stage.
#include "ir/deref.h"
#include "ir/rewriter.h"
#include "passes/link.h"
#include "passes/varyings.h"

namespace mezzo::passes {
namespace {

using namespace ir;

/// Something for each component of each location.
template <class Fact>
class ByComponent {
 public:
  Fact& edit(uint32_t component) {
    if (facts_.size() <= component) facts_.resize(component + 1);
    return facts_[component];
  }
  Fact operator[](uint32_t component) const { return component < facts_.size() ? facts_[component] : Fact{}; }

 private:
  std::vector<Fact> facts_;
};

struct Written {
  enum State : uint8_t { never, constant, varying } state = never;
  uint64_t bits = 0;

  void meet(Written other) {
    *this = state == never || (state == other.state && bits == other.bits) ? other : Written{varying};
  }
};

/// Calls `visit(inst, reach)` for each operation on one of `varyings`.
template <class Visit>
void for_each_access(const Shader& shader, const Varyings& varyings, Visit visit) {
  const Function& function = shader.entry();
  for (Id id = 0; id < function.size(); ++id) {
    if (is_deref(function[id].op)) continue;
    for (const Ref operand : function.operands(id))
      if (const Varyings::Reach reach = varyings.reach(function, operand); !reach.leaves.empty())
        visit(id, reach);
  }
}

Written lane_of(const Shader& shader, Ref value, unsigned lane) {
  Ref part = value[lane];
  if (shader.entry().is(part, Op::vec)) part = shader.entry().operands(part.id())[part.source_lane(0)];
  return part.is_constant() ? Written{Written::constant, shader.constants.bits(part)}
                            : Written{Written::varying};
}

ByComponent<Written> written_components(const Shader& producer, const Varyings& outputs) {
  ByComponent<Written> written;
  for_each_access(producer, outputs, [&](Id id, const Varyings::Reach& reach) {
    const Inst& inst = producer.entry()[id];
    if (inst.op == Op::load) return;
    const bool is_plain = inst.op == Op::store && reach.is_exact;
    for (const VaryingLeaf& leaf : reach.leaves)
      for (unsigned lane = 0; lane < leaf.lanes; ++lane)
        if (!is_plain || inst.imm >> lane & 1)
          written.edit(leaf.component(lane))
              .meet(is_plain ? lane_of(producer, producer.entry().operands(inst)[1], lane)
                             : Written{Written::varying});
  });
  return written;
}

/// Returns whether `consumer` changed.
bool propagate_constants(const Shader& producer, Shader& consumer) {
  const Varyings outputs(producer, Mode::output), inputs(consumer, Mode::input);
  if (outputs.has_specialized_length() || inputs.has_specialized_length()) return false;
  const ByComponent<Written> written = written_components(producer, outputs);
  const auto has_known_lane = [&](const VaryingLeaf& leaf) {
    for (unsigned lane = 0; lane < leaf.lanes; ++lane)
      if (written[leaf.component(lane)].state != Written::varying) return true;
    return false;
  };
  if (std::ranges::none_of(inputs.leaves(), has_known_lane)) return false;

  const OpSet reads = {Op::load, Op::interpolate_at_centroid, Op::interpolate_at_sample,
                       Op::interpolate_at_offset};
  rewrite(consumer, consumer.entry(), reads, [&](Builder& b, const Inst& inst, Refs operands) {
    const Varyings::Reach reach = inputs.reach(b.function(), operands[0]);
    const Ref loaded = b.clone(inst, operands);
    if (!reach.is_exact || reach.leaves[0].sample) return loaded;
    RefList lanes;
    for (unsigned lane = 0; lane < loaded.lanes(); ++lane) {
      const Written known = written[reach.leaves[0].component(lane)];
      lanes.push_back(known.state == Written::varying ? loaded[lane]
                                                      : b.integer(inst.type.scalar(), int64_t(known.bits)));
    }
    return b.vec(lanes);
  });
  return true;
}

/// For each instruction, the lanes that some operand reads.
std::vector<uint8_t> used_lanes(const Function& function) {
  std::vector<uint8_t> used(function.size());
  for (const Inst& inst : function.insts)
    for (const Ref operand : function.operands(inst))
      for (unsigned lane = 0; operand.is_value() && lane < operand.lanes(); ++lane)
        used[operand.id()] |= 1 << operand.source_lane(lane);
  return used;
}

/// What is still wanted of the outputs of one stage.
class Demand {
 public:
  /// Also takes the inputs that nothing reads out of the consumer's interface.
  Demand(const Shader& producer, const Varyings& outputs, Shader& consumer, const Varyings& inputs)
      : stays_(producer.variables.size()) {
    std::vector<uint8_t> input_is_read = add_reads(consumer, inputs);
    // A `sample` input makes the whole shader run for each sample, whatever its value.
    for (const VaryingLeaf& input : inputs.leaves()) input_is_read[input.variable] |= input.sample;
    for (const VaryingLeaf& input : inputs.leaves()) {
      if (!input_is_read[input.variable]) {
        consumer.variables[input.variable].mode = Mode::private_;
        continue;
      }
      // Every declared component of an input needs an output, read or not.
      for (unsigned lane = 0; lane < input.lanes; ++lane)
        if (const VaryingLeaf* output = outputs.leaf_at(input.component(lane)))
          stays_[output->variable] = true;
    }
    // A stage can read its own outputs back; tessellation control invocations talk to each other so.
    const std::vector<uint8_t> output_is_read = add_reads(producer, outputs);
    for (const VaryingLeaf& output : outputs.leaves())
      stays_[output.variable] |= output_is_read[output.variable];
  }

  bool stays(VariableId output) const { return stays_[output]; }

  unsigned read_lanes(const VaryingLeaf& leaf) const {
    unsigned mask = 0;
    for (unsigned lane = 0; lane < leaf.lanes; ++lane) mask |= is_read_[leaf.component(lane)] << lane;
    return mask;
  }

 private:
  /// Returns a flag for each variable that is read.
  std::vector<uint8_t> add_reads(const Shader& shader, const Varyings& varyings) {
    std::vector<uint8_t> variable_is_read(shader.variables.size());
    const std::vector<uint8_t> used = used_lanes(shader.entry());
    for_each_access(shader, varyings, [&](Id id, const Varyings::Reach& reach) {
      if (shader.entry()[id].op == Op::store) return;
      variable_is_read[reach.leaves[0].variable] = true;
      for (const VaryingLeaf& leaf : reach.leaves)
        for (unsigned lane = 0; lane < leaf.lanes; ++lane)
          is_read_.edit(leaf.component(lane)) |= !reach.is_exact || used[id] >> lane & 1;
    });
    return variable_is_read;
  }

  ByComponent<uint8_t> is_read_;
  std::vector<uint8_t> stays_;
};

/// Frees whatever was computed only for the lanes outside `mask`. A value that is one vector stays whole,
/// since taking it apart would add code.
Ref without_unread_lanes(Builder& b, Ref value, unsigned mask) {
  if (!b.function().is(value, Op::vec)) return value;
  return b.merge_lanes(b.zero(b.type_of(value)), value, mask);
}

/// Returns whether `producer` changed.
bool remove_unread(Shader& producer, Shader& consumer) {
  const Varyings outputs(producer, Mode::output), inputs(consumer, Mode::input);
  if (outputs.has_specialized_length() || inputs.has_specialized_length()) return false;
  const Demand demand(producer, outputs, consumer, inputs);
  const auto is_wholly_read = [&](const VaryingLeaf& leaf) {
    return demand.read_lanes(leaf) + 1 == 1u << leaf.lanes;
  };
  // Transform feedback reads outputs too.
  if (producer.modes.transform_feedback || std::ranges::all_of(outputs.leaves(), is_wholly_read))
    return false;

  rewrite(producer, producer.entry(), {Op::store}, [&](Builder& b, const Inst& store, Refs operands) {
    const Varyings::Reach reach = outputs.reach(b.function(), operands[0]);
    const auto is_read = [&](const VaryingLeaf& leaf) { return demand.read_lanes(leaf) != 0; };
    if (!reach.leaves.empty() && std::ranges::none_of(reach.leaves, is_read)) return Ref();
    if (!reach.is_exact) return b.clone(store, operands);
    const Ref trimmed[] = {operands[0],
                           without_unread_lanes(b, operands[1], demand.read_lanes(reach.leaves[0]))};
    return b.clone(store, trimmed);
  });
  for (const VaryingLeaf& output : outputs.leaves())
    if (!demand.stays(output.variable)) producer.variables[output.variable].mode = Mode::private_;
  return true;
}

}  // namespace

void link_varyings(std::span<Shader* const> stages, const PipelineOptions& options) {
  const auto is_fed = [&](size_t index) { return index > 0 && feeds_next_stage(stages[index - 1]->stage); };
  for (size_t index = 0; index < stages.size(); ++index) {
    Shader& shader = *stages[index];
    if (!is_fed(index) || !propagate_constants(*stages[index - 1], shader)) continue;
    after_pass(shader, "propagate_varyings");
    optimize(shader, options);
  }
  for (size_t index = stages.size(); index-- > 0;) {
    if (!is_fed(index) || !remove_unread(*stages[index - 1], *stages[index])) continue;
    after_pass(*stages[index - 1], "remove_unread_varyings");
    if (is_fed(index - 1)) optimize(*stages[index - 1], options);
  }
}

}  // namespace mezzo::passes
