#include "cli/precision/check/outputs.h"

#include <fmt/format.h>

#include <cmath>

#include "cli/run/values.h"

namespace mezzo::cli {
namespace {

using ir::Mode;

double number_in(const ir::Value& value, unsigned lane, bool is_signed) {
  return value.type.is_float() ? value.as_float(lane)
         : is_signed           ? double(value.as_signed(lane))
                               : double(value.bits[lane]);
}

}  // namespace

Outputs::Outputs(const exec::Interface& interface, const exec::Job& job) : interface_(interface) {
  for (const exec::Place& root : interface.roots()) {
    const Mode mode = interface.mode(root);
    const bool is_image =
        interface.shader().types[interface.shader().types.without_arrays(root.type)].image.storage;
    if (mode == Mode::output || ((mode == Mode::storage || is_image) && !root.qualifiers.readonly))
      add(root, job);
  }
  if (!interface.shader().entry().ops.intersects({ir::Op::discard, ir::Op::demote})) return;
  for (uint32_t pixel = 0; pixel < job.invocation_count(); ++pixel)
    cells.push_back({uint32_t(names.size()), ir::unset, pixel});
  names.push_back("discard");
}

void Outputs::add(const exec::Place& root, const exec::Job& job) {
  const Mode mode = interface_.mode(root);
  for (exec::Place& leaf : interface_.leaves(root, job.resources)) {
    size_t count = mode == Mode::output ? job.invocation_count() : 1;
    if (mode == Mode::resource)
      count = job.resources.image(interface_.layout().slot(leaf.pointer))->level_start(1);
    for (uint32_t index = 0; index < count; ++index)
      cells.push_back({uint32_t(names.size()), uint32_t(leaves_.size()), index});
    leaves_.push_back(std::move(leaf));
  }
  names.push_back(root.name);
}

bool Outputs::is_per_invocation(const Cell& cell) const {
  return is_discard(cell) || interface_.mode(leaves_[cell.leaf]) == Mode::output;
}

ir::Value Outputs::stored(const Cell& cell, const exec::Resources& resources) const {
  const exec::Place& leaf = leaves_[cell.leaf];
  const ir::ValueType type = interface_.type(leaf).value;
  if (interface_.mode(leaf) != Mode::resource) return interface_.layout().load(resources, leaf.pointer, type);
  const exec::Words4& texel = resources.image(interface_.layout().slot(leaf.pointer))->texels[cell.index];
  return {type.with_width(32).with_lanes(4), false, {texel[0], texel[1], texel[2], texel[3]}};
}

Reading Outputs::read(const Cell& cell, const exec::Job& job, const exec::Result& result) const {
  if (!is_per_invocation(cell)) {
    const ir::Value value = stored(cell, result.resources);
    return {value, value != stored(cell, job.resources)};
  }
  const bool is_discarded = !result.discarded.empty() && result.discarded[cell.index];
  if (is_discard(cell)) return {{ir::Scalar::bool_, false, {is_discarded}}, true};
  Reading reading{interface_.output(result, leaves_[cell.leaf], cell.index)};
  reading.is_written = !reading.value.undefined && !is_discarded;
  reading.value.undefined = is_discarded;
  return reading;
}

std::optional<double> Outputs::error(const Cell& cell, const Reading& expected, const Reading& actual) const {
  if (expected.value.undefined || actual.value.undefined || (!expected.is_written && !actual.is_written))
    return std::nullopt;
  std::optional<double> worst;
  for (unsigned lane = 0; lane < expected.value.type.lanes(); ++lane) {
    const double right = number_in(expected.value, lane, is_signed(cell)),
                 given = number_in(actual.value, lane, is_signed(cell));
    if (!std::isfinite(right)) return std::nullopt;
    worst =
        std::max(worst.value_or(0),
                 std::isfinite(given) ? std::abs(given - right) / std::max(1.0, std::abs(right)) : INFINITY);
  }
  return worst;
}

std::string Outputs::name_of(const Cell& cell) const {
  if (is_discard(cell)) return names[cell.output];
  const exec::Place& leaf = leaves_[cell.leaf];
  return interface_.mode(leaf) == Mode::resource ? fmt::format("texel {} of {}", cell.index, leaf.name)
                                                 : leaf.name;
}

std::string Outputs::show(const Cell& cell, const Reading& reading) const {
  return show_value(reading.value, is_signed(cell));
}

}  // namespace mezzo::cli
