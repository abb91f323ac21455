// Tracks which scalar chunks are in SGPRs as selection goes through the program. When they outgrow their
// budget, the one whose next reader is furthest away is forgotten (Belady's rule), which ends its life at its
// last reader so far. Loading it again is far cheaper than a spill.
#pragma once

#include <vector>

#include "backend/rdna2/machine/value.h"
#include "backend/rdna2/select/load_plan.h"

namespace mezzo::rdna2 {

class ChunkCache {
 public:
  ChunkCache(const LoadPlan& plan, unsigned budget);

  /// Call it before each instruction.
  void advance(ir::Id position);
  /// Absent if the chunk must be loaded.
  machine::Value find(uint32_t chunk);
  void insert(uint32_t chunk, machine::Value value);

  /// The chunks to load ahead of the `if` or loop at `marker`: those that it reads repeatedly, or that are
  /// read again after the region that reads them first.
  SmallVector<uint32_t, 16> wanted_before(const ir::Function& function, ir::Id marker) const;
  /// `end` is the marker that ends the region.
  void open_region(ir::Id end, bool is_loop);
  void close_region();

 private:
  struct Resident {
    uint32_t chunk;
    machine::Value value;
    uint32_t depth;         ///< How many regions were open when it was loaded.
    ir::Id held_until = 0;  ///< The end of a loop that reads it but did not load it.
  };
  struct Loop {
    uint32_t depth;  ///< Outside it.
    ir::Id end;
  };

  unsigned dwords(const Resident& resident) const { return plan_.chunks[resident.chunk].dwords; }
  bool is_held(const Resident& resident) const { return resident.held_until > position_; }
  unsigned occupied(bool only_held) const;

  const LoadPlan& plan_;
  unsigned budget_;
  ir::Id position_ = 0;
  size_t next_read_ = 0;
  std::vector<ir::Id> next_positions_;  ///< By chunk.
  std::vector<Resident> residents_;
  uint32_t depth_ = 0;
  std::vector<Loop> loops_;
};

}  // namespace mezzo::rdna2
