#include "ir/named_enum.h"

#include <algorithm>

namespace mezzo {
namespace {

std::string_view take_item(std::string_view& list) {
  std::string_view item = list.substr(0, list.find(','));
  list.remove_prefix(std::min(list.size(), item.size() + 2));
  if (item.ends_with('_')) item.remove_suffix(1);
  return item;
}

}  // namespace

std::string_view list_item(std::string_view list, unsigned index) {
  for (; index > 0 && !list.empty(); --index) take_item(list);
  return take_item(list);
}

std::optional<unsigned> list_position(std::string_view list, std::string_view item) {
  for (unsigned position = 0; !list.empty(); ++position)
    if (take_item(list) == item) return position;
  return std::nullopt;
}

}  // namespace mezzo
