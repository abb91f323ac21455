// Which operations may still be in flight (RDNA2 manual, section 4.4). The simulator carries each one out at
// once, so this is what notices a missing wait: an operation counts as unfinished until an s_waitcnt proves
// otherwise, however long ago it was issued.
#pragma once

#include <bitset>
#include <vector>

#include "backend/rdna2/isa/instruction.h"
#include "backend/rdna2/sim/lanes.h"

namespace mezzo::rdna2::sim {

/// Operations finish in order within a queue. Scalar loads finish in any order, and so have none.
enum class Queue : uint8_t {
  vector_loads,
  shared_memory,
  color_exports,
  position_exports,
  parameter_exports
};

/// What writes a VGPR. Two loads of one kind write in order, so the second need not wait for the first.
enum class Writer : uint8_t { alu, vector_load, sample, shared_memory };

class Scoreboard {
 public:
  explicit Scoreboard(unsigned vgprs) : vgprs_(vgprs) {}

  /// Starts an operation; the calls that follow name its registers.
  void issue(Queue queue);
  /// Not for lane moves, which share the queue but touch no memory.
  void note_shared_access() { last_shared_access_ = counter(Queue::shared_memory).issued; }
  void note_export(Queue queue, unsigned vgpr, LaneMask lanes);
  void note_scalar_load(unsigned sgpr) { loading_sgprs_.set(sgpr); }
  void wait(WaitCounts counts);

  void check_sgpr(unsigned sgpr) const;
  void check_vgpr_read(unsigned vgpr, LaneMask lanes) const;
  /// Also notes the write as in flight, unless it comes from the ALU.
  void check_vgpr_write(unsigned vgpr, LaneMask lanes, Writer writer);
  void check_exec_write() const;
  void check_barrier() const;

 private:
  struct Counter {
    uint64_t issued = 0, finished = 0;
  };
  /// The latest operation of a queue that uses a register.
  struct Use {
    uint64_t number = 0;
    LaneMask lanes = 0;
  };
  struct Uses {
    std::array<Use, 5> by_queue;
    bool loaded_by_sampler = false;
  };

  Counter& counter(Queue queue) { return counters_[unsigned(queue)]; }
  void allow_in_flight(Queue queue, unsigned count);
  LaneMask busy_lanes(unsigned vgpr, Queue queue) const;
  void note_use(unsigned vgpr, Queue queue, LaneMask lanes);

  std::array<Counter, 5> counters_;
  uint64_t last_shared_access_ = 0;
  std::vector<Uses> vgprs_;
  std::bitset<operand_code::zero> loading_sgprs_;
};

}  // namespace mezzo::rdna2::sim
