// The second half of scheduling. Loads move up, with the arithmetic for their addresses, to join an earlier
// batch: their latencies then overlap and one wait serves them all. A load joins only while the pressure
// between the batch and the load's old place stays within a budget; otherwise it starts the next batch.
#include <algorithm>
#include <numeric>

#include "backend/rdna2/machine/instruction_facts.h"
#include "backend/rdna2/machine/lifetimes.h"
#include "backend/rdna2/machine/live_ranges.h"
#include "backend/rdna2/machine/stages.h"

namespace mezzo::rdna2::machine {
namespace {

/// The most instructions that move up with one load.
constexpr size_t longest_address_chain = 32;

enum class LoadKind : uint8_t { none, vector, shared, table, scalar_buffer };

LoadKind kind_of(const Inst& inst) {
  if (!is_load(inst) || has_effect(inst)) return LoadKind::none;
  const OpcodeInfo& row = info(inst.opcode);
  if (row.unit == Unit::scalar_memory)
    return row.sources[0] == OperandType::x4 ? LoadKind::scalar_buffer : LoadKind::table;
  return row.unit == Unit::shared_memory ? LoadKind::shared : LoadKind::vector;
}

bool is_scalar(LoadKind kind) { return kind >= LoadKind::table; }

/// In halves.
struct Pressure {
  int32_t vector = 0;
  int32_t scalar = 0;

  static Pressure of(Value value) {
    return {value.is_vgpr() ? value.halves : 0, value.kind == Kind::sgpr ? value.halves : 0};
  }
  Pressure& operator+=(Pressure other) { return *this = {vector + other.vector, scalar + other.scalar}; }
  Pressure operator-() const { return {-vector, -scalar}; }
  Pressure max(Pressure other) const {
    return {std::max(vector, other.vector), std::max(scalar, other.scalar)};
  }
};

/// An instruction in the order being built.
struct Node {
  uint32_t inst;
  LoadKind load;
  Pressure pressure;
};

/// Moves the loads of one kind.
class Batcher {
 public:
  Batcher(const Program& program, std::vector<Node>& nodes, std::span<const uint8_t> uses, LoadKind kind,
          Pressure budget)
      : program_(program),
        nodes_(nodes),
        uses_(uses),
        kind_(kind),

        budget_(budget),
        defined_at_(program.temps.size()),
        roles_(nodes.size(), Role::stays),
        added_(nodes.size() + 1) {}

  void run() {
    for (uint32_t index = 0; index < nodes_.size(); ++index) {
      const Inst& inst = inst_at(index);
      if (kind_ == LoadKind::scalar_buffer && waits_for_table(inst)) start_batch(index);
      if (nodes_[index].load == kind_ && !join_batch(index)) {
        start_batch(index);
        add_load(index);
      }
      if (nodes_[index].load == LoadKind::table) last_table_load_ = index;
      for (Value result : program_.results(inst)) defined_at_[result.id] = index;
      peak_ = peak_.max(nodes_[index].pressure);
      if (has_effect(inst)) last_effect_ = index;
      if (!inst.is_hardware() && has_effect(inst)) last_lane_change_ = index;
      if (ends_stretch(inst)) start_batch(index + 1);
    }
    start_batch(uint32_t(nodes_.size()));
    reorder();
  }

 private:
  enum class Role : uint8_t { stays, address, load };

  struct Batch {
    uint32_t anchor;  ///< It goes before this.
    size_t end;       ///< In `moved_`.
  };

  const Inst& inst_at(uint32_t index) const { return program_.code[nodes_[index].inst]; }

  /// Loads from a buffer need its descriptor, so their batch is best placed where that is waited for anyway.
  bool waits_for_table(const Inst& inst) {
    if (last_table_load_ < last_table_wait_) return false;
    for (Value source : program_.sources(inst)) {
      if (!source.is_temp() || defined_at_[source.id] < last_table_wait_) continue;
      if (nodes_[defined_at_[source.id]].load != LoadKind::table) continue;
      last_table_wait_ = last_table_load_ + 1;
      return true;
    }
    return false;
  }

  void start_batch(uint32_t anchor) {
    if (!loads_.empty()) {
      std::sort(addresses_.begin(), addresses_.end());
      moved_.append_range(addresses_);
      moved_.append_range(loads_);
      batches_.push_back({anchor_, moved_.size()});
    }
    addresses_.clear();
    loads_.clear();
    anchor_ = anchor;
    peak_ = nodes_[anchor - 1].pressure;
  }

  void add_load(uint32_t index) {
    roles_[index] = Role::load;
    loads_.push_back(index);
  }

  bool may_reach_anchor(const Inst& inst) const {
    if (last_effect_ < anchor_) return true;
    // A discard may guard an address, and makes a load needless.
    return !depends_on_effects(program_, inst) &&
           (is_scalar(kind_) || !is_load(inst) || last_lane_change_ < anchor_);
  }

  /// Adds what the instruction needs from after the anchor to `addresses_`. Fails if some of it cannot move.
  bool take_sources(const Inst& inst, size_t limit) {
    for (Value source : program_.sources(inst)) {
      if (!source.is_temp()) continue;
      const uint32_t definition = defined_at_[source.id];
      if (definition < anchor_ || roles_[definition] == Role::address) continue;
      const Inst& producer = inst_at(definition);
      const bool is_slow = is_load(producer) && (is_scalar(kind_) || !is_scalar(nodes_[definition].load));
      if (is_slow || has_effect(producer) || !may_reach_anchor(producer) || addresses_.size() == limit)
        return false;
      roles_[definition] = Role::address;
      addresses_.push_back(definition);
    }
    return true;
  }

  /// The load's result takes the place of its moved addresses; moved values with other uses stay live too.
  Pressure added_pressure(const Inst& load, size_t first_address) const {
    Pressure added;
    for (Value source : program_.sources(load))
      if (source.is_temp() && uses_[source.id] == 1 && defined_at_[source.id] >= anchor_)
        added += Pressure::of(source);
    added = added.max(Pressure::of(program_.results(load)[0]));
    for (uint32_t index : std::span(addresses_).subspan(first_address))
      for (Value result : program_.results(inst_at(index)))
        if (uses_[result.id] > 1 || nodes_[index].load != LoadKind::none) added += Pressure::of(result);
    return added;
  }

  bool has_room_for(Pressure added) const {
    return (added.vector == 0 || peak_.vector + added.vector <= budget_.vector) &&
           (added.scalar == 0 || peak_.scalar + added.scalar <= budget_.scalar);
  }

  bool join_batch(uint32_t index) {
    const Inst& load = inst_at(index);
    const size_t first_address = addresses_.size();
    const size_t limit = first_address + longest_address_chain;
    bool can_move = may_reach_anchor(load) && take_sources(load, limit);
    for (size_t next = first_address; can_move && next < addresses_.size(); ++next)
      can_move = take_sources(inst_at(addresses_[next]), limit);

    const Pressure added = can_move ? added_pressure(load, first_address) : Pressure();
    if (!can_move || !has_room_for(added)) {
      for (uint32_t address : std::span(addresses_).subspan(first_address)) roles_[address] = Role::stays;
      addresses_.resize(first_address);
      return false;
    }
    peak_ += added;
    added_[anchor_] += added;
    added_[index] += -added;
    add_load(index);
    return true;
  }

  void reorder() {
    std::vector<Node> order;
    order.reserve(nodes_.size());
    auto batch = batches_.begin();
    size_t next_moved = 0;
    Pressure added;
    for (uint32_t index = 0; index < nodes_.size(); ++index) {
      added += added_[index];
      Pressure pressure = nodes_[index].pressure;
      pressure += added;
      for (; batch != batches_.end() && batch->anchor == index; ++batch) {
        Pressure in_batch = nodes_[index].pressure.max(nodes_[index - 1].pressure);
        in_batch += added;
        for (; next_moved < batch->end; ++next_moved)
          order.emplace_back(nodes_[moved_[next_moved]]).pressure = in_batch;
      }
      if (roles_[index] == Role::stays) order.emplace_back(nodes_[index]).pressure = pressure;
    }
    nodes_ = std::move(order);
  }

  const Program& program_;
  std::vector<Node>& nodes_;
  const std::span<const uint8_t> uses_;
  const LoadKind kind_;
  const Pressure budget_;

  std::vector<uint32_t> defined_at_;
  std::vector<Role> roles_;
  std::vector<Pressure> added_;  ///< Changes of the added pressure.
  std::vector<uint32_t> moved_;
  std::vector<Batch> batches_;
  uint32_t last_effect_ = 0;
  uint32_t last_lane_change_ = 0;
  uint32_t last_table_load_ = 0;
  uint32_t last_table_wait_ = 1;

  // The open batch.
  uint32_t anchor_ = 0;
  Pressure peak_;
  std::vector<uint32_t> addresses_;
  std::vector<uint32_t> loads_;
};

/// Batches may use a few more registers than the shader needs anyway, or one for each load if it has many;
/// but none that would cost it a wave.
int vgpr_budget(int peak_halves, unsigned loads, unsigned limit, unsigned wave_size) {
  constexpr int least = 8;
  constexpr int extra = 2;
  constexpr unsigned many_loads = 6;
  constexpr int placement_loss = 2;

  const int peak = (peak_halves + 1) / 2;
  const int granted = int(granted_vgprs(peak, wave_size));
  const int wanted =
      std::max(least, peak + std::max({extra, peak / 8, loads >= many_loads ? int(loads) : 0}));
  return std::max(std::min(peak_halves, 2 * int(limit)),
                  2 * std::min({wanted, granted - placement_loss, int(limit) - placement_loss}));
}

}  // namespace

void batch_loads(Program& program, unsigned vgpr_limit, unsigned sgpr_limit) {
  std::vector<Node> nodes(program.code.size());
  std::vector<uint8_t> uses(program.temps.size());
  unsigned kinds = 0, vector_loads = 0;
  for (uint32_t index = 0; index < nodes.size(); ++index) {
    nodes[index] = {index, kind_of(program.code[index])};
    kinds |= 1u << unsigned(nodes[index].load);
    vector_loads += nodes[index].load == LoadKind::vector;
    for (Value source : program.sources(program.code[index]))
      if (source.is_temp() && uses[source.id] < 2) ++uses[source.id];
  }
  if (kinds == 1u << unsigned(LoadKind::none)) return;

  const bool loads_vgprs = kinds & (1u << unsigned(LoadKind::vector) | 1u << unsigned(LoadKind::shared));
  const std::vector<int32_t> vgprs = loads_vgprs
                                         ? find_pressure(program, find_live_ranges(program), Kind::vgpr)
                                         : std::vector<int32_t>(2 * nodes.size());
  const std::vector<int32_t> sgprs = estimate_sgpr_pressure(program, find_lifetimes(program));
  for (uint32_t index = 0; index < nodes.size(); ++index)
    nodes[index].pressure = {vgprs[write_point(index)], sgprs[index]};
  const Pressure budget = {
      vgpr_budget(*std::max_element(vgprs.begin(), vgprs.end()), vector_loads, vgpr_limit, program.wave_size),
      sgpr_budget(sgpr_limit)};
  for (LoadKind kind : {LoadKind::vector, LoadKind::shared, LoadKind::table, LoadKind::scalar_buffer})
    if (kinds >> unsigned(kind) & 1) Batcher(program, nodes, uses, kind, budget).run();

  std::vector<Inst> code;
  code.reserve(nodes.size());
  for (const Node& node : nodes) code.push_back(program.code[node.inst]);
  program.code = std::move(code);
}

}  // namespace mezzo::rdna2::machine
