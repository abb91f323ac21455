// One walk from the end, with one set of live pieces. A use opens a segment and the definition closes it.
// Scoping does the rest: what an `else` arm alone needs is not live in the `then` arm, what comes after a
// `break` is not live in the arm that it ends, and a value from outside a loop is live all through the loop.
#include "backend/rdna2/machine/live_ranges.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "backend/rdna2/machine/instruction_facts.h"

namespace mezzo::rdna2::machine {
namespace {

struct Piece {
  uint32_t temp;
  uint8_t offset;
  uint8_t halves;
  bool per_lane;
  uint32_t end = 0;           ///< Of the open segment; 0 if there is none.
  uint32_t needed_until = 0;  ///< The last point that needs it on the paths from here, across any holes.
  uint32_t previous = 0;  ///< The live pieces form a ring through piece 0, in the order in which they opened.
  uint32_t next = 0;
};

class RangeFinder {
 public:
  explicit RangeFinder(const Program& program)
      : program_(program), defined_at_(program.temps.size(), undefined), next_use_(program.temps.size()) {}

  LiveRanges run() {
    survey();
    cut_pieces();
    ranges_.segments.reserve(pieces_.size() + pieces_.size() / 4);
    next_control_ = uint32_t(program_.code.size());
    for (auto index = uint32_t(program_.code.size()); index-- > 0;) visit(index);
    return std::move(ranges_);
  }

 private:
  static constexpr uint32_t undefined = ~0u;

  struct Scope {
    uint32_t end;  ///< The point at which it joins.
    size_t first_suspended;
  };
  struct Suspended {
    uint32_t piece;
    uint32_t needed_until;
  };
  struct LoopUse {
    Value value;
    uint32_t next;
  };

  /// Finds definitions, the sizes of pieces, and the values that each loop takes from outside.
  void survey() {
    ranges_.temps.resize(program_.temps.size());
    for (size_t temp = 0; temp < program_.temps.size(); ++temp)
      ranges_.temps[temp].piece_halves = program_.temps[temp].type.halves;
    first_loop_use_.assign(program_.constructs.size(), undefined);

    for (uint32_t index = 0; index < program_.code.size(); ++index) {
      const Inst& inst = program_.code[index];
      for (Value source : program_.sources(inst)) survey_use(source);
      if (inst.opens()) {
        const Construct& construct = program_.construct(inst);
        if (construct.saves)
          defined_at_[construct.saved.id] = index;
        else
          survey_use(construct.saved);
        if (construct.repeats) open_loops_.push_back(index);
      }
      for (Value result : program_.results(inst)) {
        if (!is_allocated(result.kind)) continue;
        if (defined_at_[result.id] == undefined)
          defined_at_[result.id] = index;
        else
          survey_use(result);
      }
      if (inst.pseudo == Pseudo::copy && inst.source_count > 1)
        for (Value part : program_.sources(inst))
          refine_pieces(program_.results(inst)[0].part(0, part.halves));
      if (inst.pseudo == Pseudo::repeat) open_loops_.pop_back();
    }
  }

  void refine_pieces(Value part) {
    uint8_t& halves = ranges_.temps[part.id].piece_halves;
    if (part.halves == program_.temps[part.id].type.halves) return;
    const bool is_scalar = part.kind == Kind::sgpr || part.kind == Kind::sgpr_slot;
    const bool cuts_register = (part.offset | part.halves | halves) % 2 != 0;
    halves = cuts_register && !is_scalar ? 1 : 2;
  }

  void survey_use(Value value) {
    if (!is_allocated(value.kind)) return;
    refine_pieces(value);
    const uint32_t definition = defined_at_[value.id];
    assert(definition != undefined);
    if (open_loops_.empty() || open_loops_.back() <= definition) return;
    const uint32_t outermost = *std::upper_bound(open_loops_.begin(), open_loops_.end(), definition);
    uint32_t& first = first_loop_use_[program_.code[outermost].fields.immediate];
    loop_uses_.push_back({value, first});
    first = uint32_t(loop_uses_.size() - 1);
  }

  void cut_pieces() {
    pieces_.reserve(program_.temps.size() + program_.temps.size() / 2);
    pieces_.emplace_back();
    for (uint32_t temp = 0; temp < program_.temps.size(); ++temp) {
      if (defined_at_[temp] == undefined) continue;
      const RegClass type = program_.temps[temp].type;
      TempRanges& ranges = ranges_.temps[temp];
      ranges.first_piece = uint32_t(pieces_.size());
      for (unsigned offset = 0; offset < type.halves; offset += ranges.piece_halves)
        pieces_.push_back({temp, uint8_t(offset), ranges.piece_halves, is_per_lane(type.kind)});
    }
    ranges_.piece_count = uint32_t(pieces_.size());
  }

  void open(uint32_t id, uint32_t end) {
    Piece& piece = pieces_[id];
    if (piece.end != 0) return;
    piece.end = piece.needed_until = end;
    piece.previous = std::exchange(pieces_[0].previous, id);
    piece.next = 0;
    pieces_[piece.previous].next = id;
  }

  void close(Piece& piece, uint32_t start) {
    if (start < piece.end) add_segment(piece, start, piece.end);
    piece.end = 0;
    pieces_[piece.previous].next = piece.next;
    pieces_[piece.next].previous = piece.previous;
  }

  void add_segment(const Piece& piece, uint32_t start, uint32_t end) {
    uint32_t& first = ranges_.temps[piece.temp].first_segment;
    ranges_.segments.push_back({start, end, piece.temp, first, piece.offset, piece.halves});
    first = uint32_t(ranges_.segments.size() - 1);
  }

  void use(Value value, uint32_t end) {
    if (!is_allocated(value.kind)) return;
    next_use_[value.id] = end;
    const TempRanges& ranges = ranges_.temps[value.id];
    uint32_t piece = ranges.piece_at(value.offset);
    for (unsigned at = pieces_[piece].offset; at < value.offset + value.halves; at += ranges.piece_halves)
      open(piece++, end);
  }

  /// Pieces that nothing reads are held until `unread_end`.
  void define(Value value, uint32_t index, uint32_t unread_end) {
    if (!is_allocated(value.kind)) return;
    if (defined_at_[value.id] != index) return use(value, read_point(index + 1));
    const TempRanges& ranges = ranges_.temps[value.id];
    Piece* piece = &pieces_[ranges.first_piece];
    for (unsigned at = 0; at < value.halves; at += ranges.piece_halves, ++piece) {
      if (piece->end == 0)
        add_segment(*piece, write_point(index), unread_end);
      else
        close(*piece, write_point(index));
    }
  }

  void visit(uint32_t index) {
    const Inst& inst = program_.code[index];
    const uint32_t after = read_point(index + 1);
    for (Value result : program_.results(inst)) {
      // Writing a register that a load is still filling would mean waiting for the load.
      const bool waits = is_load(inst);
      define(result, index,
             waits ? std::max(after, std::min(next_use_[result.id], read_point(next_control_))) : after);
    }
    if (inst.is_control()) visit_control(inst, index);
    const bool outlasts = writes_mask_in_two_steps(inst);
    for (Value source : program_.sources(inst))
      use(source, outlasts && source.kind == Kind::sgpr ? after : write_point(index));
  }

  /// A wave64 instruction runs as two halves, and the second reads its SGPRs after the first has written.
  bool writes_mask_in_two_steps(const Inst& inst) const {
    if (program_.wave_size != 64 || !inst.is_hardware()) return false;
    const OpcodeInfo& row = info(inst.opcode);
    return row.results[0] == OperandType::mask || row.results[1] == OperandType::mask;
  }

  void visit_control(const Inst& inst, uint32_t index) {
    const Construct& construct = program_.construct(inst);
    const uint32_t after = read_point(index + 1);
    next_control_ = index;
    if (inst.opens()) {
      if (construct.saves) define(construct.saved, index, after);
      resume(write_point(index));
      if (construct.is_loop) loop_ends_.pop_back();
      scopes_.pop_back();
    } else if (inst.closes()) {
      use(construct.saved, write_point(index));
      scopes_.push_back({write_point(index), suspended_.size()});
      if (construct.is_loop) loop_ends_.push_back(write_point(index));
      for (uint32_t at = first_loop_use_[inst.fields.immediate]; at != undefined; at = loop_uses_[at].next)
        use(loop_uses_[at].value, write_point(index));
    } else if (inst.pseudo == Pseudo::begin_else) {
      resume(after);
      suspend(scopes_.back().end, after, construct.divergent);
    } else if (inst.pseudo == Pseudo::break_loop) {
      suspend(loop_ends_.back(), after, inst.flags & flag::parted);
    }
  }

  /// Starts a hole in each piece that is not needed at `join`.
  void suspend(uint32_t join, uint32_t start, bool only_per_lane) {
    for (uint32_t id = pieces_[0].previous; id != 0 && pieces_[id].end < join; id = pieces_[id].previous) {
      Piece& piece = pieces_[id];
      if (piece.needed_until >= join || (only_per_lane && !piece.per_lane)) continue;
      suspended_.push_back({id, piece.needed_until});
      close(piece, start);
    }
  }

  /// Ends the holes that were started in the innermost construct.
  void resume(uint32_t end) {
    for (const Suspended& entry : std::span(suspended_).subspan(scopes_.back().first_suspended)) {
      open(entry.piece, end);
      uint32_t& needed_until = pieces_[entry.piece].needed_until;
      needed_until = std::max(needed_until, entry.needed_until);
    }
    suspended_.resize(scopes_.back().first_suspended);
  }

  const Program& program_;
  LiveRanges ranges_;
  std::vector<uint32_t> defined_at_;
  std::vector<uint32_t> next_use_;
  std::vector<uint32_t> open_loops_;
  std::vector<uint32_t> first_loop_use_;
  std::vector<LoopUse> loop_uses_;
  std::vector<Piece> pieces_;

  std::vector<Scope> scopes_;
  std::vector<uint32_t> loop_ends_;
  std::vector<Suspended> suspended_;
  uint32_t next_control_ = 0;
};

}  // namespace

LiveRanges find_live_ranges(const Program& program) { return RangeFinder(program).run(); }

std::vector<int32_t> find_pressure(const Program& program, const LiveRanges& ranges, Kind file) {
  std::vector<int32_t> pressure(read_point(uint32_t(program.code.size())) + 1);
  for (const Segment& segment : ranges.segments) {
    if (program.temps[segment.temp].type.kind != file) continue;
    pressure[segment.start] += segment.halves;
    pressure[segment.end] -= segment.halves;
  }
  std::partial_sum(pressure.begin(), pressure.end(), pressure.begin());
  return pressure;
}

}  // namespace mezzo::rdna2::machine
