// For one stage this gives what `glslangValidator --aml --amb` gives, except where glslang hands out a number
// that is taken: beside an explicit location, or to a resource that is never used.
#include "frontend/interface_plan.h"

#include <algorithm>
#include <bit>

#include "frontend/ast/flat_map.h"

namespace mezzo::frontend {
namespace {

/// The taken numbers of one space, as sorted ranges that do not touch.
class Numbers {
 public:
  void reserve(uint64_t first, uint64_t count) {
    Range range{first, first + count};
    auto at =
        std::partition_point(taken_.begin(), taken_.end(), [&](Range other) { return other.end < first; });
    auto past = at;
    for (; past != taken_.end() && past->first <= range.end; ++past)
      range = {std::min(range.first, past->first), std::max(range.end, past->end)};
    taken_.insert(taken_.erase(at, past), range);
  }

  /// The first of `count` free numbers in a row, from `lowest` on.
  uint32_t first_free(uint64_t lowest, uint64_t count) const {
    for (const Range range : taken_)
      if (range.end > lowest && range.first < lowest + count) lowest = range.end;
    return uint32_t(lowest);
  }

 private:
  struct Range {
    uint64_t first;
    uint64_t end;
  };
  std::vector<Range> taken_;
};

/// The place of a stage in its pipeline; task and mesh shaders come before fragment shaders.
int pipeline_position(Stage stage) { return stage == Stage::fragment ? 31 : int(stage); }

/// Items of one space compete for numbers. The varyings between two stages are one space.
uint64_t space_of(const InterfaceItem& item, uint32_t stages) {
  using Kind = InterfaceItem::Kind;
  if (item.kind == Kind::binding || item.kind == Kind::uniform_location)
    return uint64_t(item.kind) << 32 | item.set;
  const uint64_t before_next = uint64_t(1) << (pipeline_position(item.stage) + (item.kind == Kind::output));
  return uint64_t(std::bit_width(stages & (before_next - 1)));
}

}  // namespace

void assign_numbers(std::span<InterfaceItem> items) {
  uint32_t stages = 0;
  for (const InterfaceItem& item : items) stages |= 1u << pipeline_position(item.stage);
  FlatMap<Numbers> spaces;
  FlatMap<const InterfaceItem*> by_name;
  const auto place = [&](InterfaceItem& item) {
    const uint64_t space = space_of(item, stages);
    const InterfaceItem*& twin = by_name[std::hash<std::string>{}(item.name) + space];
    const bool is_shared = twin && !item.name.empty() && twin->name == item.name && twin->stage != item.stage;
    if (!item.number)
      item.number = is_shared ? *twin->number : spaces[space].first_free(item.lowest, item.count);
    spaces[space].reserve(*item.number, item.count);
    twin = &item;
  };
  for (InterfaceItem& item : items)
    if (item.number) place(item);
  for (uint8_t round = 0; round < InterfaceItem::rounds; ++round)
    for (InterfaceItem& item : items)
      if (!item.number && item.round == round) place(item);
}

}  // namespace mezzo::frontend
