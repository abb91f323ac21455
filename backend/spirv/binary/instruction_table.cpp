#include "backend/spirv/binary/instruction_table.h"

#include <algorithm>

namespace mezzo::spirv {
namespace {

uint32_t mix(uint32_t hash, uint32_t word) { return uint32_t(((hash ^ word) * 0x9e3779b97f4a7c15ull) >> 32); }

}  // namespace

InstructionTable::Slot& InstructionTable::find(const Key& key) {
  uint32_t hash = mix(mix(key.variant << 16, key.opcode), key.type);
  for (const uint32_t word : key.operands) hash = mix(hash, word);

  const size_t leading_words = key.type ? 3 : 2;
  const uint32_t first_word =
      uint32_t(leading_words + key.operands.size()) << spv::WordCountShift | key.opcode;
  for (size_t index = hash;; ++index) {
    Slot& slot = slots_[index & (slots_.size() - 1)];
    if (!slot.id) slot.hash = hash;
    if (slot.hash != hash) continue;
    const uint32_t* known = stream_.data() + slot.offset;
    if (!slot.id ||
        (slot.variant == key.variant && known[0] == first_word && (!key.type || known[1] == key.type) &&
         std::equal(key.operands.begin(), key.operands.end(), known + leading_words)))
      return slot;
  }
}

void InstructionTable::add(Slot& slot, const Key& key, Id id, uint32_t region) {
  count_ += !slot.id;
  slot = {id, region, slot.hash, uint32_t(stream_.size()), key.variant};
  if (key.type)
    append(stream_, key.opcode, {key.type, id}, key.operands);
  else
    append(stream_, key.opcode, {id}, key.operands);
  if (count_ * 2 > slots_.size()) grow();
}

void InstructionTable::grow() {
  std::vector<Slot> larger(slots_.size() * 4);
  for (const Slot& slot : slots_) {
    if (!slot.id) continue;
    size_t index = slot.hash & (larger.size() - 1);
    while (larger[index].id) index = (index + 1) & (larger.size() - 1);
    larger[index] = slot;
  }
  slots_.swap(larger);
}

}  // namespace mezzo::spirv
