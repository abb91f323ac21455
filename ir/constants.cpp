#include "ir/constants.h"

#include <algorithm>

#include "ir/diagnostics.h"

namespace mezzo::ir {

uint32_t& Constants::slot_for(const Value& value) {
  uint64_t hash = value.type.packed();
  for (unsigned lane = 0; lane < value.type.lanes(); ++lane) {
    hash = (hash ^ value.bits[lane]) * 0x9e3779b97f4a7c15;
    hash ^= hash >> 32;
  }
  for (size_t slot = hash * 0x9e3779b97f4a7c15 >> 40;; ++slot) {
    uint32_t& index = slots_[slot & (slots_.size() - 1)];
    if (index == unset || (values_[index] == value && values_[index].unrounded == value.unrounded))
      return index;
  }
}

Ref Constants::intern(const Value& value) {
  const unsigned lanes = value.type.lanes();
  if (lanes > 1 && value.has_equal_lanes()) return intern(value.swizzled_like(Ref::value(0, 1))).splat(lanes);

  if (2 * values_.size() >= slots_.size()) {
    slots_.assign(std::max<size_t>(128, 4 * slots_.size()), unset);
    values_.reserve(slots_.size() / 2);
    for (uint32_t index = 0; index < values_.size(); ++index) slot_for(values_[index]) = index;
  }
  uint32_t& index = slot_for(value);
  if (index == unset) {
    if (values_.size() > Ref::max_id)
      throw CompileError({}, "the shader passes the limit on distinct constants");
    index = uint32_t(values_.size());
    values_.push_back(value);
  }
  return Ref::constant(index, lanes);
}

}  // namespace mezzo::ir
