// Merges loads of neighbouring dwords into wide ones.
#pragma once

#include <vector>

#include "backend/rdna2/select/divergence.h"
#include "backend/rdna2/select/forms.h"

namespace mezzo::rdna2 {

/// One load instruction.
struct Chunk {
  enum Kind : uint8_t {
    vector,  ///< Stands at its first member.
    /// So does a scalar load of a buffer that another binding may write later. Stores must wait for it.
    before_writes,
    /// A scalar load of memory that never changes. It is issued when a reader needs it, and again if its
    /// registers were given up in between.
    reloadable,
  };

  uint32_t first_member = 0;  ///< In LoadPlan::members.
  uint32_t member_count = 0;
  ir::Id earliest = ir::unset;  ///< Of its members, which all have the same operands.
  uint32_t offset = 0;
  uint8_t dwords = 0;
  Kind kind = vector;
  bool is_fixed = false;  ///< No index decides its address, so it is safe to load anywhere.
  ir::Id last_read = 0;
};

/// A reader of a scalar chunk.
struct ChunkRead {
  ir::Id position;
  uint32_t chunk;
  ir::Id next_position;  ///< Of the same chunk's next reader, or `ir::unset`.
};

struct LoadPlan {
  std::vector<Chunk> chunks;
  std::vector<ir::Id> members;
  std::vector<uint32_t> chunk_of;  ///< By instruction, or `ir::unset`.
  std::vector<ChunkRead> reads;    ///< In program order.
};

/// Whether it may change a buffer, directly or as a texel buffer.
bool writes_buffers(const ir::Inst& inst);

/// How many of `wanted` dwords one vector instruction can move at this offset.
unsigned vector_dwords(MemoryOp access, uint32_t offset, unsigned wanted);

/// `sgpr_budget` is how many SGPRs may hold loaded values at a time.
LoadPlan plan_loads(const ir::Function& function, const Forms& forms, const Divergence& divergence,
                    const Metadata& metadata, unsigned sgpr_budget);

}  // namespace mezzo::rdna2
