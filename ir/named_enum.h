// Enums that know the spelling of their members, for dumps and for the text form.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#define MEZZO_NAMED_ENUM(Name, ...)          \
  enum class Name : uint8_t { __VA_ARGS__ }; \
  constexpr std::string_view member_list(Name) { return #__VA_ARGS__; }

namespace mezzo {

/// Item `index` of "a, b, c", less a trailing underscore; empty past the end.
std::string_view list_item(std::string_view list, unsigned index);
std::optional<unsigned> list_position(std::string_view list, std::string_view item);

template <class Enum>
std::string_view name_of(Enum member) {
  return list_item(member_list(member), unsigned(member));
}

}  // namespace mezzo
