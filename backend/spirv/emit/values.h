// Turns IR operands into SPIR-V ids.
//
// The IR has swizzles, joined lanes and signless integers for free, where SPIR-V pays an instruction for
// each. So a value is only recorded as lying somewhere: in some lanes of a vector, perhaps inside a larger
// composite. Extracts, shuffles, constructs and bitcasts are written when an operand is needed, and then only
// once.
#pragma once

#include "backend/spirv/emit/code.h"

namespace mezzo::spirv {

/// Which lanes of a SPIR-V vector (or scalar) hold the lanes of a value.
struct Layout {
  ir::Ref lanes;  ///< Only its swizzle counts.
  uint8_t width = 0;

  static Layout natural(unsigned lanes) { return {ir::Ref::value(0, lanes), uint8_t(lanes)}; }
  bool is_natural() const { return *this == natural(width); }
  bool operator==(const Layout&) const = default;
};

struct Place {
  Id id = 0;
  Layout layout;
  bool is_signed = false;
  bool is_relaxed = false;  ///< For a part of a composite, which may hold parts of other precisions.
  uint8_t columns = 0;      ///< When `id` is a matrix, and `path` names one of its columns.
  uint8_t depth = 0;        ///< The indices that lead from a composite `id` to the vector.
  uint16_t path[4] = {};
  Id whole_type = 0;    ///< Of a struct or array `id`.
  Id pointer_type = 0;  ///< Set for a buffer reference that has not been turned into an integer.

  bool same_vector(const Place& other) const {
    return id == other.id && depth == other.depth && std::equal(path, path + depth, other.path);
  }
};

class Values {
 public:
  Values(Declarations& declarations, Code& code, const ir::Function& function);

  Place& operator[](ir::Id id) { return places_[id]; }
  void define(ir::Id id, Id result, bool is_signed = false) {
    places_[id] = {result, Layout::natural(function_[id].type.lanes()), is_signed};
  }
  void define_column(ir::Id id, Id matrix, unsigned columns, unsigned column);

  ir::ValueType type_of(ir::Ref operand) const { return declarations_.shader.type_of(function_, operand); }
  /// Whether the walk has passed the definition of each lane.
  bool is_defined(ir::Ref operand) const;
  /// The sign that costs no bitcast.
  bool is_signed(ir::Ref operand) const;

  Id get(ir::Ref operand) { return get(operand, is_signed(operand)); }
  Id get(ir::Ref operand, bool is_signed) {
    return get(operand, is_signed, Layout::natural(operand.lanes()));
  }
  /// The operand's lanes placed as `layout` says, with anything in the others.
  Id get(ir::Ref operand, bool is_signed, Layout layout);
  /// The vector at `old`, with the lanes in `mask` taken from `update`.
  Id merge(const Place& old, ir::Ref update, unsigned mask);
  /// Whether `get` would write nothing, bitcasts aside.
  bool is_ready(ir::Ref operand, Layout layout);
  /// Where the lanes of an operand lie, if they are distinct lanes of one vector; else its natural layout.
  Layout layout_of(ir::Ref operand) const;

  /// The column of a matrix that an operand is, all of it and in order; otherwise null.
  const Place* as_column(ir::Ref operand) const;
  /// The matrix of exactly these columns if there is one already, or else 0.
  Id existing_matrix(ir::Refs columns) const;
  Id matrix(ir::Refs columns);
  Id array(Id type, ir::Refs elements, bool is_signed);
  /// If `columns` are the rows of other vectors, those vectors.
  ir::RefList transposed(ir::Refs columns) const;

  /// A buffer reference as a pointer of the given type.
  Id pointer(ir::Ref address, Id type);
  /// OpCompositeConstruct. It may be a constant when it has one part for each lane, column or member.
  Id construct(Id type, WordSpan parts, bool may_be_constant);

 private:
  /// One lane of a vector to be made: from a place, or a constant, or (with neither) anything.
  struct Lane {
    const Place* place = nullptr;
    unsigned index = 0;
    ir::Ref constant;
  };
  using Lanes = std::span<const Lane>;

  ir::Ref source_of(ir::Ref single_lane) const;
  Lanes spread(ir::Ref operand, Layout layout, Lane (&lanes)[4]) const;
  static const Place* only_place(Lanes lanes);

  Id whole(const Place& place, ir::Scalar scalar);
  Id pick(const Place& place, Lanes lanes, ir::Scalar scalar, bool may_write);
  Id join(Lanes lanes, ir::Scalar scalar, bool is_signed);
  Id constant(Lanes lanes, ir::Scalar scalar, bool is_signed);
  Id shuffle(Lanes lanes, ir::Scalar scalar, bool is_signed);
  Id insert(Lanes lanes, ir::Scalar scalar, bool is_signed);
  size_t part_length(Lanes lanes, ir::Scalar scalar, bool& is_free);
  Id with_sign(Id id, const Place& place, ir::ValueType type, bool is_signed);
  Id inherit_precision(Id result, WordSpan sources);

  Declarations& declarations_;
  Code& code_;
  const ir::Function& function_;
  std::vector<Place> places_;
};

}  // namespace mezzo::spirv
