#include "cli/bake/variants.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/bake/cache/digest.h"

namespace mezzo::cli {
namespace {

/// The position of a combination on each axis.
std::vector<size_t> choices_of(const Unit& unit, size_t combination) {
  std::vector<size_t> choices(unit.matrix.size());
  for (size_t axis = choices.size(); axis-- > 0; combination /= unit.matrix[axis].values.size())
    choices[axis] = combination % unit.matrix[axis].values.size();
  return choices;
}

bool is_excluded(const Unit& unit, const std::vector<size_t>& choices, size_t target) {
  const auto is_met = [&](const Exclusion::Condition& condition) -> bool {
    return condition.is_met_by[condition.axis < choices.size() ? choices[condition.axis] : target];
  };
  return std::ranges::any_of(unit.exclusions, [&](const Exclusion& exclusion) {
    return std::ranges::all_of(exclusion.conditions, is_met);
  });
}

/// The machines of a farm may keep their headers in different places.
void add_options(Fields& fields, const OptionUses& options) {
  for (const OptionUse& use : options)
    if (use.path == OptionUse::Path::none) fields << use.name << use.value;
}

}  // namespace

std::vector<Named> Variant::defines() const {
  std::vector<Named> defined;
  const std::vector<size_t> choices = choices_of(*unit, combination);
  for (size_t axis = 0; axis < choices.size(); ++axis)
    if (const auto& value = unit->matrix[axis].values[choices[axis]])
      defined.push_back({unit->matrix[axis].macro, *value});
  return defined;
}

std::string Variant::label() const {
  std::string text = fmt::format("{} [{}]", unit->name, target->name);
  for (const auto& [macro, value] : defines()) text += fmt::format(" {}={}", macro, value);
  return text;
}

OptionUses Variant::options(const Manifest& manifest, const OptionUses& from_command_line) const {
  OptionUses all;
  for (const OptionUses* part : {&manifest.options, &target->options, &unit->options, &from_command_line})
    all.append_range(*part);
  const std::vector<size_t> choices = choices_of(*unit, combination);
  for (size_t axis = 0; axis < choices.size(); ++axis)
    all.push_back(macro_use(unit->matrix[axis].macro, unit->matrix[axis].values[choices[axis]]));
  return all;
}

std::vector<Variant> list_variants(const Manifest& manifest, Shard shard) {
  std::vector<Variant> variants;
  size_t number = 0;
  for (const Unit& unit : manifest.units) {
    size_t combinations = 1;
    for (const Axis& axis : unit.matrix) combinations *= axis.values.size();
    for (const size_t target : unit.targets)
      for (uint32_t combination = 0; combination < combinations; ++combination)
        if (!is_excluded(unit, choices_of(unit, combination), target) && shard.holds(number++))
          variants.push_back({&unit, &manifest.targets[target], combination});
  }
  return variants;
}

std::string plan_digest(const Manifest& manifest, const OptionUses& from_command_line) {
  Fields fields;
  add_options(fields, manifest.options);
  add_options(fields, from_command_line);
  for (const Target& target : manifest.targets)
    add_options(fields << target.name << target.kind->name, target.options);
  for (const Unit& unit : manifest.units) {
    add_options(fields << unit.name, unit.options);
    for (const std::string& source : unit.sources) fields << source;
    for (const size_t target : unit.targets) fields << std::to_string(target);
    for (const Axis& axis : unit.matrix)
      for (const auto& value : axis.values) fields << macro_use(axis.macro, value).value;
    for (const Exclusion& exclusion : unit.exclusions) {
      fields << "exclude";
      for (const auto& [axis, is_met_by] : exclusion.conditions)
        fields << std::to_string(axis) << std::string(is_met_by.begin(), is_met_by.end());
    }
  }
  return digest_of(fields.bytes());
}

}  // namespace mezzo::cli
