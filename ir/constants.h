// The interned constants of a shader. They belong to no function and no region.
#pragma once

#include <vector>

#include "ir/value.h"

namespace mezzo::ir {

class Constants {
 public:
  /// Equal values give equal Refs. Equal lanes are stored once, and the Ref repeats them.
  Ref intern(const Value& value);
  /// The Ref that `intern` gives for the lanes of `constant`.
  Ref canonical(Ref constant) {
    return values_[constant.id()].type.lanes() == 1 ? constant : intern((*this)[constant]);
  }

  Value operator[](Ref constant) const { return values_[constant.id()].swizzled_like(constant); }
  Scalar scalar(Ref constant) const { return values_[constant.id()].type.scalar(); }
  uint64_t bits(Ref constant, unsigned lane = 0) const {
    return values_[constant.id()].bits[constant.source_lane(lane)];
  }
  bool is_undefined(Ref operand) const { return operand.is_constant() && values_[operand.id()].undefined; }
  size_t size() const { return values_.size(); }

 private:
  uint32_t& slot_for(const Value& value);

  std::vector<Value> values_;
  std::vector<uint32_t> slots_;
};

}  // namespace mezzo::ir
