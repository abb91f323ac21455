// Copies that all read before any writes, between any register files and slots, as a sequence of moves.
#pragma once

#include <array>
#include <vector>

#include "backend/rdna2/machine/output.h"

namespace mezzo::rdna2::machine {

class ParallelCopy {
 public:
  explicit ParallelCopy(Output& out) : out_(out) {}

  /// Copies as many halves as the source has; a half for a scalar target fills its register.
  void add(Place target, Value source);
  void add(Place target, Place source, unsigned halves);

  /// Whether everything added is in its place already.
  bool empty() const { return moves_.empty(); }
  void clear() { moves_.clear(); }
  /// Leaves scc as it is, and the copy empty.
  void emit();

 private:
  /// Writes one dword, or one half of it. A source is a place, or Kind::constant with the bits in `half`.
  struct Move {
    Place target;                  ///< Its low half.
    std::array<Place, 2> sources;  ///< Kind::none where the half is left alone.
    uint32_t readers = 0;          ///< Halves that other moves have yet to read from the target.
    bool done = false;

    bool is_whole() const;
  };

  void add_half(Place target, Place source);
  void count_readers();
  Move* writer_of(Place half);
  void emit_ready_moves();
  bool split_into_halves();
  void break_cycle(Move& move);

  // moves.cpp
  void emit_move(const Move& move);
  void move_dword(Place target, Place source);
  void move_half(Place target, Place source);
  void move_scalar(Place target, Place source);
  void exchange(Place a, Place b, bool whole);
  void access_scratch(Opcode opcode, Place slot, Place data);
  void access_lane(Place slot, Place sgpr, bool writes);
  Place readable(Place source);
  Place spare(Kind file, unsigned which) const;

  Output& out_;
  std::vector<Move> moves_;
  std::vector<uint32_t> ready_;
};

}  // namespace mezzo::rdna2::machine
