// Loads are sorted by what they read from, and each run is covered from its lowest offset up. Vector loads
// take only dwords that are needed, since each costs a register in every lane. Scalar ones may span gaps.
#include "backend/rdna2/select/load_plan.h"

#include <algorithm>
#include <ranges>
#include <tuple>

#include "backend/rdna2/select/arguments.h"

namespace mezzo::rdna2 {

using namespace ir;

namespace {

constexpr unsigned max_scalar_dwords = 16;

struct Load {
  /// Loads with equal keys read the same memory, in the same state, from the same variable address.
  std::tuple<uint32_t, uint32_t, uint32_t, uint32_t> key;
  uint32_t offset;
  uint32_t end;
  Id id;
  Chunk::Kind kind;
};

using Loads = std::span<const Load>;

/// Finds the loads that see a buffer as the shader found it, which the scalar cache holds as well as any.
class Writes {
 public:
  explicit Writes(const Function& function) : function_(function), first_(function.size()) {
    Id outermost_loop = 0, loop_end = 0;
    for (Id id = 0; id < function.size(); ++id) {
      if (function[id].op == Op::loop && id >= loop_end) outermost_loop = id, loop_end = function.end_of(id);
      if (!writes_buffers(function[id])) continue;
      first_ = std::min(first_, id < loop_end ? outermost_loop : id);
      if (target_op(function[id]) != TargetOp::image &&
          details<MemoryOp>(function[id]).space == Space::buffer)
        descriptors_.push_back(binding_of(id));
    }
    std::ranges::sort(descriptors_);
  }

  /// Invocations race on a buffer that they also write, and expect vector loads to take part in that.
  bool come_after(Id load) const {
    const auto access = details<MemoryOp>(function_[load]);
    return load < first_ && access.space == Space::buffer && !access.coherent &&
           !may_be_written(binding_of(load));
  }

 private:
  bool may_be_written(uint32_t binding) const {
    return !descriptors_.empty() && (binding == unset || descriptors_.back() == unset ||
                                     std::ranges::binary_search(descriptors_, binding));
  }

  /// Where its descriptor is, in whichever table; `unset` if an index picks it, so that it may be any.
  uint32_t binding_of(Id access) const {
    const Inst& descriptor = function_[function_.operands(access)[MemorySlot::base].id()];
    return descriptor.operand_count > 1 ? unset : descriptor.aux;
  }

  const Function& function_;
  Id first_;
  std::vector<uint32_t> descriptors_;
};

std::vector<Load> find_loads(const Function& function, const Forms& forms, const Divergence& divergence,
                             const Metadata& metadata) {
  const bool inlines_push_constants = !metadata.find_argument(ArgumentKind::push_constant_table);
  std::optional<Writes> writes;
  if (function.ops.contains(Op::target_read)) writes.emplace(function);
  std::vector<Load> loads;
  uint32_t stretch = 1;  // of code with no control flow and no writes
  for (Id id = 0; id < function.size(); ++id) {
    const Inst& inst = function[id];
    stretch += has(inst.op, ir::property::control) || has(inst.op, ir::property::writes);
    if (target_op(inst) != TargetOp::load || !forms.needed_lanes(id)) continue;
    const auto access = details<MemoryOp>(inst);
    const Chunk::Kind kind = divergence.of(id)             ? Chunk::vector
                             : inst.op == Op::target_fetch ? Chunk::reloadable
                             : writes->come_after(id)      ? Chunk::before_writes
                                                           : Chunk::vector;
    if (access.bytes < 4 || (access.is_descriptor && kind == Chunk::vector) ||
        (inlines_push_constants && push_constant_word(function, inst) != unset))
      continue;
    const Refs operands = function.operands(inst);
    // Where an offset may be negative, a load that does not run may be out of range, and must not take others
    // with it.
    loads.push_back({{kind == Chunk::reloadable && !access.may_wrap ? 0 : stretch,
                      optional_operand(operands, MemorySlot::base).packed(),
                      optional_operand(operands, MemorySlot::offset).packed(),
                      2 * unsigned(access.space) + access.coherent},
                     inst.aux,
                     inst.aux + access.bytes,
                     id,
                     kind});
  }
  std::ranges::sort(loads, {}, [](const Load& load) { return std::tuple(load.key, load.offset, load.id); });
  return loads;
}

/// The loads from the front of `loads` that one scalar instruction serves. A thrifty one wastes at most
/// three registers in eight.
size_t scalar_run(Loads loads, bool is_thrifty) {
  const uint32_t start = loads[0].offset;
  size_t best = 1;
  uint32_t used = 0, end = start;
  for (size_t count = 0; count < loads.size(); ++count) {
    const Load& load = loads[count];
    if (load.key != loads[0].key || load.end - start > 4 * max_scalar_dwords) break;
    used += load.end - std::max(end, load.offset);
    end = load.end;
    if (!is_thrifty || end - start <= 16 || 8 * used >= 5 * std::bit_ceil(end - start)) best = count + 1;
  }
  return best;
}

size_t vector_run(Loads loads, MemoryOp access) {
  const auto run_within = [&](unsigned dwords) {
    size_t count = 1;
    while (count < loads.size() && loads[count].key == loads[0].key &&
           loads[count].offset <= loads[count - 1].end && loads[count].end - loads[0].offset <= 4 * dwords)
      ++count;
    return count;
  };
  return run_within(
      vector_dwords(access, loads[0].offset, (loads[run_within(4) - 1].end - loads[0].offset) / 4));
}

bool has_fixed_address(const Function& function, Id id) {
  const Refs operands = function.operands(id);
  if (target_op(function[id]) != TargetOp::load) return operands.empty();
  return operands.size() == 1 && operands[0].is_value() && has_fixed_address(function, operands[0].id());
}

void cover(const Function& function, Loads loads, bool is_thrifty, LoadPlan& plan) {
  plan.chunks.clear();
  for (uint32_t first = 0; first < loads.size();) {
    const Loads rest = loads.subspan(first);
    const Chunk::Kind kind = rest[0].kind;
    const bool is_scalar = kind != Chunk::vector;
    const Loads run = rest.first(is_scalar ? scalar_run(rest, is_thrifty || kind == Chunk::before_writes)
                                           : vector_run(rest, details<MemoryOp>(function[rest[0].id])));
    const uint32_t dwords = (run.back().end - run[0].offset) / 4;
    for (const Load& load : run) plan.chunk_of[load.id] = uint32_t(plan.chunks.size());
    plan.chunks.push_back({first, uint32_t(run.size()), std::ranges::min(run, {}, &Load::id).id,
                           run[0].offset, uint8_t(is_scalar ? std::bit_ceil(dwords) : dwords), kind,
                           has_fixed_address(function, run[0].id)});
    first += uint32_t(run.size());
  }
}

/// Returns the most SGPRs that are needed at once if each chunk is loaded once.
unsigned find_reads(const Function& function, const Forms& forms, LoadPlan& plan) {
  plan.reads.clear();
  const auto scalar_chunk = [&](Ref value) {
    const uint32_t chunk = value.is_value() ? plan.chunk_of[value.id()] : unset;
    return chunk != unset && plan.chunks[chunk].kind == Chunk::reloadable ? chunk : unset;
  };
  const auto note = [&](Id position, uint32_t chunk) {
    if (std::exchange(plan.chunks[chunk].last_read, position) != position)
      plan.reads.push_back({position, chunk, unset});
  };
  for (Id id = 0; id < function.size(); ++id) {
    if (!forms.needed_lanes(id) || scalar_chunk(function.ref(id)) != unset) continue;
    forms.for_each_read(id, [&](Ref value) {
      const uint32_t chunk = scalar_chunk(value);
      if (chunk == unset) return;
      // The first read of a buffer's chunk is also one of its descriptor.
      const uint32_t descriptor = scalar_chunk(function.operands(value.id())[MemorySlot::base]);
      if (descriptor != unset && plan.chunks[chunk].last_read == 0) note(id, descriptor);
      note(id, chunk);
    });
  }

  std::vector<Id> next(plan.chunks.size(), unset);
  for (ChunkRead& read : std::views::reverse(plan.reads))
    read.next_position = std::exchange(next[read.chunk], read.position);
  unsigned live = 0, most = 0;
  for (const ChunkRead& read : plan.reads) {
    if (next[read.chunk] == read.position) live += plan.chunks[read.chunk].dwords;
    most = std::max(most, live);
    if (read.next_position == unset) live -= plan.chunks[read.chunk].dwords;
  }
  return most;
}

}  // namespace

bool writes_buffers(const Inst& inst) {
  const TargetOp op = inst.op == Op::target_write ? target_op(inst) : TargetOp::none;
  if (op != TargetOp::store && op != TargetOp::atomic) return op == TargetOp::image;
  return details<MemoryOp>(inst).space == Space::buffer || details<MemoryOp>(inst).space == Space::global;
}

unsigned vector_dwords(MemoryOp access, uint32_t offset, unsigned wanted) {
  if (access.space != Space::shared) return wanted;
  const int alignment = std::countr_zero(offset | 1u << access.alignment_log2);
  if (alignment >= 4) return wanted;
  // Two dwords can have an address each, if their offsets are small.
  return std::min(wanted, alignment == 3 || offset < 4 * UINT8_MAX ? 2u : 1u);
}

LoadPlan plan_loads(const Function& function, const Forms& forms, const Divergence& divergence,
                    const Metadata& metadata, unsigned sgpr_budget) {
  const std::vector<Load> loads = find_loads(function, forms, divergence, metadata);
  LoadPlan plan;
  plan.chunk_of.assign(function.size(), unset);
  plan.members.reserve(loads.size());
  for (const Load& load : loads) plan.members.push_back(load.id);
  for (const bool is_thrifty : {false, true}) {
    cover(function, loads, is_thrifty, plan);
    if (find_reads(function, forms, plan) <= sgpr_budget) break;
  }
  return plan;
}

}  // namespace mezzo::rdna2
