// Builds arithmetic in legal form. It takes any pure operation on vectors and emits it a lane at a time, as
// operations that gfx1030 has; so expansions are written with whatever operations suit them.
#pragma once

#include <utility>

#include "backend/rdna2/legalize/target_ops.h"

namespace mezzo::rdna2 {

class Math : public ir::Shorthands<Math> {
 public:
  /// An operand, or a number that takes the type of the first operand that is no bool.
  struct Term {
    Term(ir::Ref ref) : ref(ref) {}
    Term(double number) : number(number) {}
    Term(int number) : number(number) {}
    Term(unsigned number) : number(number) {}

    ir::Ref ref;
    double number = 0;
  };

  /// While it lives, operations are not mediump: their operands or results may not fit in 16 bits.
  class FullPrecision {
   public:
    explicit FullPrecision(Math& math) : b_(math.b), outer_(b_.flags) { b_.flags &= ~ir::flag::mediump; }
    ~FullPrecision() { b_.flags = outer_; }

   private:
    ir::Builder& b_;
    ir::Flags outer_;
  };

  explicit Math(ir::Builder& builder) : b(builder) {}

  /// A lanewise operation or `fdot`, whose signature gives its type. Scalar operands are repeated.
  ir::Ref op(ir::Op op, std::initializer_list<Term> terms);
  /// Any operation that the IR can evaluate.
  ir::Ref apply(ir::Op op, ir::ValueType type, ir::Refs operands, uint32_t imm = 0);
  ir::Ref convert(ir::Op conversion, ir::Scalar to, ir::Ref value);
  ir::Ref resize(ir::Ref integer, unsigned bits, bool is_signed);
  ir::Ref join(ir::Ref low, ir::Ref high, ir::Scalar type = ir::Scalar::i64);

  /// The vector of `make(0)`, `make(1)` and so on, with hints for pairing them again.
  template <class Make>
  ir::Ref each_lane(unsigned count, Make make) {
    if (count == 1) return make(0u);
    ir::Ref lanes[4];
    for (unsigned lane = 0; lane < count; ++lane) {
      const ir::Id first_new = b.function().size();
      lanes[lane] = make(lane);
      if (lanes[lane].is_value() && lanes[lane].id() >= first_new) mark_lane(lanes[lane], lane, count);
    }
    return b.vec(ir::Refs(lanes, count));
  }
  void mark_lane(ir::Ref value, unsigned lane, unsigned count);

  ir::Scalar scalar_of(ir::Ref value) const { return b.type_of(value).scalar(); }
  unsigned width_of(ir::Ref value) const { return b.type_of(value).width(); }
  bool is_precise() const { return b.flags & ir::flag::precise; }

  ir::Builder& b;

 private:
  ir::Ref lanewise(ir::Op op, ir::ValueType type, ir::Refs operands);
  ir::Ref scalar(ir::Op op, ir::Scalar type, ir::Refs operands);
  ir::Ref across_lanes(ir::Op op, ir::ValueType type, ir::Refs operands, uint32_t imm);
  ir::Ref in_single_precision(ir::Op op, ir::ValueType type, ir::Refs operands, uint32_t imm);
};

// Each expansion gives an absent Ref for an operation that it leaves as it is.

/// float_math.cpp: lanewise operations on whole vectors.
ir::Ref expand_float(Math& m, ir::Op op, ir::Refs operands);
bool needs_single_precision(ir::Op op);

/// geometry.cpp. `fdot`, `mat_times_vec` and `vec_times_mat` can add `addend` at no cost.
ir::Ref expand_geometry(Math& m, ir::Op op, ir::Refs operands, uint32_t imm, ir::Ref addend = {});

/// integer_math.cpp, wide_integers.cpp and division.cpp: one lane.
ir::Ref expand_integer(Math& m, ir::Op op, ir::Scalar type, ir::Refs operands);
ir::Ref expand_wide_integer(Math& m, ir::Op op, ir::Refs operands);
ir::Ref expand_division(Math& m, ir::Op op, ir::Ref dividend, ir::Ref divisor);

/// conversions.cpp: one lane of a conversion; and `repack` and the packing functions.
ir::Ref expand_conversion(Math& m, ir::Op op, ir::Scalar to, ir::Ref value);
ir::Ref expand_packing(Math& m, ir::Op op, ir::ValueType type, ir::Ref value);

}  // namespace mezzo::rdna2
