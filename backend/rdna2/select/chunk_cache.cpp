#include "backend/rdna2/select/chunk_cache.h"

#include <algorithm>
#include <ranges>

namespace mezzo::rdna2 {

using ir::Id;
using ir::unset;

namespace {

/// How many reads ahead `wanted_before` looks, which keeps deep nests linear.
constexpr size_t lookahead = 128;

}  // namespace

ChunkCache::ChunkCache(const LoadPlan& plan, unsigned budget)
    : plan_(plan), budget_(budget), next_positions_(plan.chunks.size(), unset) {
  for (const ChunkRead& read : std::views::reverse(plan.reads)) next_positions_[read.chunk] = read.position;
}

void ChunkCache::advance(Id position) {
  position_ = position;
  for (; next_read_ < plan_.reads.size() && plan_.reads[next_read_].position < position; ++next_read_)
    next_positions_[plan_.reads[next_read_].chunk] = plan_.reads[next_read_].next_position;
}

/// Chunks that no one will read again take no registers, although they are still known.
unsigned ChunkCache::occupied(bool only_held) const {
  unsigned total = 0;
  for (const Resident& resident : residents_)
    if (is_held(resident) || (!only_held && next_positions_[resident.chunk] != unset))
      total += dwords(resident);
  return total;
}

machine::Value ChunkCache::find(uint32_t chunk) {
  const auto resident = std::ranges::find(residents_, chunk, &Resident::chunk);
  if (resident == residents_.end()) return {};
  const auto loop = std::ranges::lower_bound(loops_, resident->depth, {}, &Loop::depth);
  if (loop != loops_.end() && !is_held(*resident)) {
    // It would have to live through the whole loop, and must leave room for what the loop loads.
    if (occupied(true) + dwords(*resident) > budget_ - budget_ / 4)
      return residents_.erase(resident), machine::Value();
    resident->held_until = loop->end;
  }
  return resident->value;
}

void ChunkCache::insert(uint32_t chunk, machine::Value value) {
  const auto next_need = [&](const Resident& resident) {
    return is_held(resident) ? 0 : next_positions_[resident.chunk];
  };
  const auto total = [&] {
    unsigned sum = plan_.chunks[chunk].dwords;
    for (const Resident& resident : residents_) sum += dwords(resident);
    return sum;
  };
  while (total() > budget_) {
    const auto victim = std::ranges::max_element(residents_, {}, next_need);
    if (victim == residents_.end() || next_need(*victim) <= position_) break;
    residents_.erase(victim);
  }
  residents_.push_back({chunk, value, depth_});
}

SmallVector<uint32_t, 16> ChunkCache::wanted_before(const ir::Function& function, Id marker) const {
  const bool is_loop = function[marker].op == ir::Op::loop;
  const Id end = function.end_of(marker), middle = is_loop ? end : function.else_of(marker);
  SmallVector<uint32_t, 16> wanted;
  unsigned total = occupied(false);
  const size_t last = std::min(plan_.reads.size(), next_read_ + lookahead);
  for (size_t index = next_read_; index < last && plan_.reads[index].position < end; ++index) {
    const ChunkRead& read = plan_.reads[index];
    const Chunk& chunk = plan_.chunks[read.chunk];
    const bool outlives_region = is_loop || chunk.last_read > (read.position < middle ? middle : end);
    if (read.position != next_positions_[read.chunk] || !outlives_region ||
        (!chunk.is_fixed && chunk.earliest > marker) || total + chunk.dwords > budget_ - budget_ / 4 ||
        std::ranges::contains(residents_, read.chunk, &Resident::chunk))
      continue;
    total += chunk.dwords;
    wanted.push_back(read.chunk);
  }
  return wanted;
}

void ChunkCache::open_region(Id end, bool is_loop) {
  if (is_loop) loops_.push_back({depth_, end});
  ++depth_;
}

void ChunkCache::close_region() {
  --depth_;
  if (!loops_.empty() && loops_.back().depth == depth_) loops_.pop_back();
  std::erase_if(residents_, [&](const Resident& resident) { return resident.depth > depth_; });
}

}  // namespace mezzo::rdna2
