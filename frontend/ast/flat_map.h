// A hash table from 64-bit keys to small values, for side tables over glslang's tree.
// It cannot be iterated, so nothing that we output can depend on addresses.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace mezzo::frontend {

inline uint64_t key_of(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

template <class Value>
class FlatMap {
 public:
  const Value* find(uint64_t key) const {
    if (slots_.empty()) return nullptr;
    const Slot& slot = slots_[position(key)];
    return slot.key == key ? &slot.value : nullptr;
  }

  /// The value at `key`, default-constructed if new. The reference lasts until the next insertion.
  Value& operator[](uint64_t key) {
    if (2 * size_ >= slots_.size()) grow();
    Slot& slot = slots_[position(key)];
    if (slot.key != key) {
      slot.key = key;
      ++size_;
    }
    return slot.value;
  }

 private:
  static constexpr uint64_t vacant = ~uint64_t{0};
  struct Slot {
    uint64_t key = vacant;
    Value value{};
  };

  size_t position(uint64_t key) const {
    const size_t mask = slots_.size() - 1;
    size_t at = (key * 0x9e3779b97f4a7c15 >> 32) & mask;
    while (slots_[at].key != key && slots_[at].key != vacant) at = (at + 1) & mask;
    return at;
  }

  void grow() {
    std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(slots_.empty() ? 32 : 4 * slots_.size()));
    for (Slot& slot : old)
      if (slot.key != vacant) slots_[position(slot.key)] = std::move(slot);
  }

  std::vector<Slot> slots_;
  size_t size_ = 0;
};

}  // namespace mezzo::frontend
