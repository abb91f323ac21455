// Finds an earlier instruction of a stream by its opcode, type and operands.
#pragma once

#include "backend/spirv/binary/words.h"

namespace mezzo::spirv {

class InstructionTable {
 public:
  struct Key {
    spv::Op opcode;
    Id type;  ///< 0 for an instruction that has none.
    WordSpan operands;
    uint32_t variant = 0;  ///< Keeps apart instructions that differ only in their decorations.
  };

  struct Slot {
    Id id = 0;            ///< 0 while the slot is empty.
    uint32_t region = 0;  ///< For the owner of the table.
    uint32_t hash = 0, offset = 0, variant = 0;
  };

  /// `stream` may only grow.
  explicit InstructionTable(Words& stream) : stream_(stream), slots_(128) {}

  /// The slot of the latest such instruction, or the empty one where it belongs.
  Slot& find(const Key& key);
  /// Appends the instruction with result `id`, and records it in `slot`, which `find` has just returned.
  void add(Slot& slot, const Key& key, Id id, uint32_t region = 0);

 private:
  void grow();

  Words& stream_;
  std::vector<Slot> slots_;  // Open addressing; the size is a power of two.
  size_t count_ = 0;
};

}  // namespace mezzo::spirv
