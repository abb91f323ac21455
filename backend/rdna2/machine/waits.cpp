// Wait counts. Vector loads return in order, and so do LDS operations, so a wait may leave the younger ones
// in flight; scalar loads and exports do not, and are waited for all together.
//
// One forward walk carries the list of operations in flight, and merges it at labels. A back edge waits for
// whatever was not already in flight at the top of the loop, so no second walk is needed.
#include <algorithm>

#include "backend/rdna2/machine/output.h"

namespace mezzo::rdna2::machine {
namespace {

/// Loads of one batch arrive close together, so one wait also serves the uses this many instructions ahead.
constexpr size_t shared_wait_distance = 24;
/// A vector load takes much longer than any other, so their waits take it in only when its own would come at
/// once.
constexpr size_t early_vector_wait_distance = 2;

enum class Queue : uint8_t { none, vector, shared, scalar, exports, stores };

struct InFlight {
  Operand registers;  ///< None for a write to memory, which only a fence waits for.
  Queue queue;
  uint8_t younger = 0;  ///< Operations of its queue that are known to have been issued after it.
};

using Flights = std::vector<InFlight>;

Queue queue_of(const Instruction& instruction) {
  switch (info(instruction.opcode).unit) {
    case Unit::scalar_memory: return Queue::scalar;
    case Unit::shared_memory: return Queue::shared;
    case Unit::vector_memory:
    case Unit::texture:
      return instruction.results[0].present()                 ? Queue::vector
             : info(instruction.opcode).has(property::stores) ? Queue::stores
                                                              : Queue::none;
    case Unit::exports: return Queue::exports;
    default: return Queue::none;
  }
}

/// Scratch is private to its lane, so no fence waits for it.
bool is_write(const Instruction& instruction) {
  const OpcodeInfo& row = info(instruction.opcode);
  return row.has(property::stores) && row.format != Format::scratch && !instruction.results[0].present();
}

bool overlap(Operand a, Operand b) { return a.code < b.code + b.dwords && b.code < a.code + a.dwords; }

bool is_waiting(WaitCounts counts) { return counts.pack() != WaitCounts().pack(); }

void require(WaitCounts& counts, const InFlight& flight) {
  switch (flight.queue) {
    case Queue::vector: counts.vector_loads = std::min(counts.vector_loads, flight.younger); break;
    case Queue::shared: counts.lgkm = std::min(counts.lgkm, flight.younger); break;
    case Queue::scalar: counts.lgkm = 0; break;
    case Queue::exports: counts.exports = 0; break;
    default: break;
  }
}

bool is_covered(const InFlight& flight, WaitCounts counts) {
  WaitCounts needed = counts;
  require(needed, flight);
  return flight.queue != Queue::stores && needed.pack() == counts.pack();
}

Flights::iterator find_same(Flights& flights, const InFlight& flight) {
  return std::find_if(flights.begin(), flights.end(), [&](const InFlight& other) {
    return other.registers == flight.registers && other.queue == flight.queue;
  });
}

void merge(Flights& into, const Flights& from) {
  for (const InFlight& flight : from) {
    const auto same = find_same(into, flight);
    if (same == into.end())
      into.push_back(flight);
    else
      same->younger = std::min(same->younger, flight.younger);
  }
}

class WaitInserter {
 public:
  explicit WaitInserter(const std::vector<Instruction>& code) : code_(code) {
    out_.reserve(code.size() + code.size() / 4 + 4);
  }

  std::vector<Instruction> run() {
    has_fence_ = std::any_of(code_.begin(), code_.end(), [](const Instruction& instruction) {
      return instruction.opcode == Opcode::s_waitcnt;
    });
    if (has_fence_) find_writes_in_loops();
    for (size_t index = 0; index < code_.size(); ++index) {
      const Instruction& instruction = code_[index];
      const OpcodeInfo& row = info(instruction.opcode);
      if (instruction.opcode == Opcode::s_waitcnt) {
        fence(instruction);
        continue;
      }
      if (instruction.opcode == Opcode::label) {
        arrive(instruction);
      } else if (row.has(property::branches)) {
        leave(instruction);
      } else if (!flights_.empty()) {
        WaitCounts counts;
        add_needs(counts, instruction);
        if (is_waiting(counts)) wait(with_later_needs(counts, index), instruction.loc);
      }
      out_.push_back(instruction);
      if (const Queue queue = queue_of(instruction); queue != Queue::none) issue(instruction, queue);
    }
    return std::move(out_);
  }

 private:
  struct LabelState {
    Flights flights;
    bool is_placed = false;
    size_t position = 0;
  };

  /// No back edge waits for a write, so the top of a loop must expect those of the turn before.
  void find_writes_in_loops() {
    size_t last_store = 0;
    size_t last_shared_write = 0;
    for (size_t index = 0; index < code_.size(); ++index) {
      const Instruction& instruction = code_[index];
      const OpcodeInfo& row = info(instruction.opcode);
      if (instruction.opcode == Opcode::label) state_of(instruction).position = index + 1;
      if (is_write(instruction))
        (row.unit == Unit::shared_memory ? last_shared_write : last_store) = index + 1;
      if (!row.has(property::branches)) continue;
      LabelState& top = state_of(instruction);
      if (top.position != 0 && last_store > top.position) merge(top.flights, {{{}, Queue::stores}});
      if (top.position != 0 && last_shared_write > top.position) merge(top.flights, {{{}, Queue::shared}});
    }
  }

  /// An s_waitcnt from selection asks for LDS, vector memory or both to be settled.
  void fence(const Instruction& instruction) {
    const WaitCounts asked = WaitCounts::unpack(instruction.fields.immediate);
    WaitCounts counts;
    for (const InFlight& flight : flights_)
      if (flight.queue != Queue::exports && is_covered(flight, asked)) require(counts, flight);
    if (is_waiting(counts)) wait(counts, instruction.loc);
    const auto is_store = [](const InFlight& flight) { return flight.queue == Queue::stores; };
    if (asked.vector_loads == 0 && std::erase_if(flights_, is_store) != 0)
      out_.push_back({.opcode = Opcode::s_waitcnt_vscnt, .loc = instruction.loc});
  }

  LabelState& state_of(const Instruction& instruction) {
    const auto label = size_t(instruction.fields.immediate);
    if (label >= labels_.size()) labels_.resize(label + 1);
    return labels_[label];
  }

  void arrive(const Instruction& label) {
    LabelState& state = state_of(label);
    merge(flights_, state.flights);
    state = {flights_, true};
  }

  void leave(const Instruction& branch) {
    LabelState& state = state_of(branch);
    if (state.is_placed) {
      WaitCounts counts;
      for (const InFlight& flight : flights_) {
        if (!flight.registers.present()) continue;
        const auto at_top = find_same(state.flights, flight);
        if (at_top == state.flights.end() || at_top->younger > flight.younger) require(counts, flight);
      }
      if (is_waiting(counts)) wait(counts, branch.loc);
    } else {
      merge(state.flights, flights_);
    }
    if (branch.opcode == Opcode::s_branch) flights_.clear();
  }

  void add_needs(WaitCounts& counts, const Instruction& instruction) const {
    const OpcodeInfo& row = info(instruction.opcode);
    const size_t source_count = row.format == Format::mimg ? instruction.sources.size() : row.source_count;
    const Operand first_result =
        row.has(property::writes_exec) && !row.result_count ? exec : instruction.results[0];
    const Operand second_result = row.has(property::writes_exec) ? exec : instruction.results[1];
    for (const InFlight& flight : flights_) {
      bool is_needed = overlap(flight.registers, first_result) || overlap(flight.registers, second_result);
      for (size_t slot = 0; slot < source_count && flight.queue != Queue::exports; ++slot)
        is_needed |= overlap(flight.registers, instruction.sources[slot]);
      if (is_needed) require(counts, flight);
    }
  }

  /// Saves later waits by making this one a little stricter.
  WaitCounts with_later_needs(WaitCounts counts, size_t index) const {
    const bool waits_for_vectors = counts.vector_loads != WaitCounts::max_vector_loads;
    WaitCounts later = counts;
    for (size_t ahead = 0; ahead < shared_wait_distance && index + ahead < code_.size(); ++ahead) {
      const Instruction& instruction = code_[index + ahead];
      if (info(instruction.opcode).unit <= Unit::branch) {
        // Past a branch, each path would need a wait of its own.
        if (waits_for_vectors) counts.vector_loads = 0;
        if (counts.lgkm != WaitCounts::max_lgkm) counts.lgkm = 0;
        break;
      }
      if (std::all_of(flights_.begin(), flights_.end(), [&](const InFlight& flight) {
            return is_covered(flight, counts) || !flight.registers.present() ||
                   (flight.queue == Queue::vector && !waits_for_vectors &&
                    ahead > early_vector_wait_distance);
          }))
        break;
      add_needs(later, instruction);
      counts.lgkm = later.lgkm;
      counts.exports = later.exports;
      if (waits_for_vectors || ahead <= early_vector_wait_distance) counts.vector_loads = later.vector_loads;
      // Waiting before another load is issued would make their latencies add up.
      if (queue_of(instruction) == Queue::vector) break;
    }
    if (waits_for_vectors)
      for (const InFlight& flight : flights_)
        if (flight.queue == Queue::scalar) require(counts, flight);
    return counts;
  }

  void wait(WaitCounts counts, SourceLoc loc) {
    if (!out_.empty() && out_.back().opcode == Opcode::s_waitcnt) {
      const WaitCounts earlier = WaitCounts::unpack(out_.back().fields.immediate);
      counts = {std::min(counts.vector_loads, earlier.vector_loads),
                std::min(counts.exports, earlier.exports), std::min(counts.lgkm, earlier.lgkm)};
      out_.pop_back();
    }
    Instruction& instruction = out_.emplace_back();
    instruction.opcode = Opcode::s_waitcnt;
    instruction.fields.immediate = counts.pack();
    instruction.loc = loc;
    std::erase_if(flights_, [&](const InFlight& flight) { return is_covered(flight, counts); });
  }

  void issue(const Instruction& instruction, Queue queue) {
    // The largest count means no wait at all.
    constexpr uint8_t oldest = WaitCounts::max_vector_loads - 1;
    for (InFlight& flight : flights_)
      if (flight.queue == queue && flight.younger < oldest) ++flight.younger;
    if (instruction.results[0].present()) flights_.push_back({instruction.results[0], queue});
    if (has_fence_ && is_write(instruction)) merge(flights_, {{{}, queue}});
    if (queue != Queue::exports) return;
    // An export reads its data and exec after it is issued.
    for (Operand read : {instruction.sources[0], instruction.sources[1], instruction.sources[2],
                         instruction.sources[3], exec})
      if (read.present() && find_same(flights_, {read, queue}) == flights_.end())
        flights_.push_back({read, queue});
  }

  static constexpr Operand exec = Operand::exec(64);

  const std::vector<Instruction>& code_;
  std::vector<Instruction> out_;
  Flights flights_;
  std::vector<LabelState> labels_;
  bool has_fence_ = false;
};

}  // namespace

void insert_waits(std::vector<Instruction>& code) { code = WaitInserter(code).run(); }

}  // namespace mezzo::rdna2::machine
