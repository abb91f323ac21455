// All that a job can write, as a list of scalars and vectors to compare between two runs.
#pragma once

#include "ir/exec/interface.h"

namespace mezzo::cli {

struct Reading {
  ir::Value value;  ///< Undefined for a discarded pixel.
  bool is_written = false;
};

class Outputs {
 public:
  /// An output of one invocation, an element of a buffer, or a texel.
  struct Cell {
    uint32_t output = 0;  ///< An index into `names`.
    uint32_t leaf = 0;
    uint32_t index = 0;  ///< The invocation or the texel.
  };

  /// The cells are the same for all jobs of the size of `job`. `interface` must outlive this.
  Outputs(const exec::Interface& interface, const exec::Job& job);

  Reading read(const Cell& cell, const exec::Job& job, const exec::Result& result) const;

  /// The largest difference in a lane: absolute up to 1, and relative above. It is infinite where only
  /// `actual` is not finite. There is none where neither was written, or where `expected` is not finite.
  std::optional<double> error(const Cell& cell, const Reading& expected, const Reading& actual) const;

  /// Whether `Cell::index` is an invocation.
  bool is_per_invocation(const Cell& cell) const;
  std::string name_of(const Cell& cell) const;
  /// As JSON.
  std::string show(const Cell& cell, const Reading& reading) const;

  std::vector<std::string> names;
  std::vector<Cell> cells;

 private:
  void add(const exec::Place& root, const exec::Job& job);
  bool is_discard(const Cell& cell) const { return cell.leaf == ir::unset; }
  bool is_signed(const Cell& cell) const {
    return !is_discard(cell) && interface_.type(leaves_[cell.leaf]).is_signed;
  }
  ir::Value stored(const Cell& cell, const exec::Resources& resources) const;

  const exec::Interface& interface_;
  std::vector<exec::Place> leaves_;
};

}  // namespace mezzo::cli
