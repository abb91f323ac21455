// Orders the moves: one is ready when no other has yet to read its target. What remains then are cycles, each
// opened by an exchange of VGPRs or by parking one value in a spare register.
#include "backend/rdna2/machine/parallel_copy.h"

#include <algorithm>

namespace mezzo::rdna2::machine {
namespace {

bool is_scalar(Kind file) { return file == Kind::sgpr || file == Kind::sgpr_slot; }
uint64_t order_of(Place place) { return uint64_t(place.file) << 32 | place.index(); }
Place constant_half(uint64_t bits) { return {Kind::constant, uint16_t(bits)}; }

}  // namespace

bool ParallelCopy::Move::is_whole() const {
  if (sources[0].file == Kind::constant) return sources[1].file == Kind::constant;
  return sources[0].file != Kind::none && !sources[0].is_high() && sources[1] == sources[0] + 1;
}

void ParallelCopy::add(Place target, Value source) {
  if (source.kind == Kind::undefined) return;
  const unsigned halves = is_scalar(target.file) ? 2 * source.dword_count() : source.halves;
  if (!source.is_constant()) return add(target, out_.allocation.place(source), halves);
  for (unsigned at = 0; at < halves; ++at)
    add_half(target + at, constant_half(source.bits() >> 16 * (at % 4)));
}

void ParallelCopy::add(Place target, Place source, unsigned halves) {
  if (target == source) return;
  assert(!is_scalar(target.file) || !source.is_high() || halves == 2);
  for (unsigned at = 0; at < halves; ++at) add_half(target + at, source + at);
}

/// Joins the two halves of a dword where one instruction can write both.
void ParallelCopy::add_half(Place target, Place source) {
  const Place low{target.file, target.half & ~1u};
  if (target.is_high() && !moves_.empty() && moves_.back().target == low &&
      moves_.back().sources[1].file == Kind::none) {
    Move joined = moves_.back();
    joined.sources[1] = source;
    const auto is_operand = [](Place place) { return place.file <= Kind::vgpr; };
    if (joined.is_whole() || is_scalar(target.file) ||
        (target.file == Kind::vgpr && is_operand(joined.sources[0]) && is_operand(source))) {
      moves_.back() = joined;
      return;
    }
  }
  Move& move = moves_.emplace_back(Move{low});
  move.sources[target.is_high()] = source;
}

ParallelCopy::Move* ParallelCopy::writer_of(Place half) {
  const auto is_before = [](const Move& move, uint64_t order) { return order_of(move.target) < order; };
  auto move = std::lower_bound(moves_.begin(), moves_.end(), order_of(half), is_before);
  for (; move != moves_.end() && order_of(move->target) == order_of(half); ++move)
    if (!move->done && move->sources[half.is_high()].file != Kind::none) return &*move;
  return nullptr;
}

void ParallelCopy::count_readers() {
  for (Move& move : moves_) move.readers = 0;
  for (const Move& move : moves_)
    for (Place source : move.sources)
      if (Move* writer = move.done ? nullptr : writer_of(source); writer && writer != &move)
        ++writer->readers;
}

void ParallelCopy::emit_ready_moves() {
  count_readers();
  for (auto index = uint32_t(moves_.size()); index-- > 0;)
    if (!moves_[index].done && moves_[index].readers == 0) ready_.push_back(index);
  while (!ready_.empty()) {
    Move& move = moves_[ready_.back()];
    ready_.pop_back();
    emit_move(move);
    move.done = true;
    for (Place source : move.sources)
      if (Move* writer = writer_of(source); writer && --writer->readers == 0)
        ready_.push_back(uint32_t(writer - moves_.data()));
  }
  std::erase_if(moves_, [](const Move& move) { return move.done; });
}

/// Whole dwords cannot be exchanged where some of their halves go elsewhere. Returns whether it split any
/// move.
bool ParallelCopy::split_into_halves() {
  if (std::all_of(moves_.begin(), moves_.end(),
                  [](const Move& move) { return move.is_whole() || is_scalar(move.target.file); }))
    return false;
  std::vector<Move> split;
  for (const Move& move : moves_) {
    if (is_scalar(move.target.file)) {
      split.push_back(move);
      continue;
    }
    for (unsigned half : {0, 1})
      if (move.sources[half].file != Kind::none)
        split.emplace_back(Move{move.target}).sources[half] = move.sources[half];
  }
  std::swap(split, moves_);
  return split.size() != moves_.size();
}

void ParallelCopy::break_cycle(Move& move) {
  const bool whole = move.sources[0].file != Kind::none && move.sources[1].file != Kind::none;
  const unsigned half = move.sources[0].file == Kind::none;
  const Place target = move.target + half;
  const Place source = move.sources[half];
  Place parked = source;
  if (target.file == Kind::vgpr && source.file == Kind::vgpr) {
    exchange(target, source, whole);
    move.done = true;
  } else {
    parked = spare(is_scalar(target.file) ? Kind::sgpr : Kind::vgpr, 1) + half;
    whole ? move_dword(parked, target) : move_half(parked, target);
  }
  for (Move& reader : moves_) {
    for (unsigned side : {0, 1})
      for (unsigned at = 0; at <= unsigned(whole); ++at)
        if (reader.sources[side] == target + at) {
          reader.sources[side] = parked + at;
          break;
        }
    const auto is_settled = [&](unsigned side) {
      return reader.sources[side].file == Kind::none || reader.sources[side] == reader.target + side;
    };
    reader.done |= is_settled(0) && is_settled(1);
  }
}

void ParallelCopy::emit() {
  if (moves_.size() == 1) {
    emit_move(moves_[0]);
    return clear();
  }
  std::stable_sort(moves_.begin(), moves_.end(),
                   [](const Move& a, const Move& b) { return order_of(a.target) < order_of(b.target); });
  for (emit_ready_moves(); !moves_.empty(); emit_ready_moves()) {
    if (split_into_halves()) continue;
    // A spare VGPR exists only with scratch slots, so a cycle through both files is opened on the scalar
    // side.
    const auto scalar = std::find_if(moves_.begin(), moves_.end(),
                                     [](const Move& move) { return is_scalar(move.target.file); });
    break_cycle(scalar != moves_.end() ? *scalar : moves_.back());
  }
}

}  // namespace mezzo::rdna2::machine
