// The locations and bindings of one stage, or of the stages of a program that are compiled together.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ir/stage.h"

namespace mezzo::frontend {

/// Something that needs a location or a binding.
struct InterfaceItem {
  enum class Kind : uint8_t { input, output, uniform_location, binding };

  Stage stage;
  Kind kind;
  std::string name;  ///< By which other stages know it; empty when they cannot.
  uint32_t count = 1;
  std::optional<uint32_t> number;  ///< The first location or binding.
  uint32_t set = 0;
  uint32_t lowest = 0;  ///< The least number that it may be given.
  uint8_t round = 0;    ///< Items of an earlier round choose first.

  static constexpr uint8_t rounds = 3;
};

using InterfacePlan = std::vector<InterfaceItem>;

/// Gives each item that has no number the first free one, in order. A binding shares its number with the
/// items of that name in other stages, and an output with the input of that name in the next stage.
void assign_numbers(std::span<InterfaceItem> items);

}  // namespace mezzo::frontend
