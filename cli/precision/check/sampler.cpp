#include "cli/precision/check/sampler.h"

#include <fmt/format.h>

#include <cmath>
#include <ranges>
#include <set>

#include "cli/run/inputs.h"
#include "cli/run/values.h"
#include "ir/exec/random.h"

namespace mezzo::cli {
namespace {

using exec::InputRange;
using exec::Place;

constexpr uint32_t batch_side = 4;
constexpr std::string_view position_name = "gl_FragCoord";

/// Whether `rest`, which follows a leaf's name in that of a range, is a swizzle with `lane` in it.
bool picks_lane(std::string_view rest, unsigned lane) {
  if (!rest.starts_with('.') || rest.find_first_not_of("xyzwrgbastpq", 1) != rest.npos) return false;
  constexpr std::string_view letters[] = {"xrs", "ygt", "zbp", "waq"};
  return rest.find_first_of(letters[lane]) != rest.npos;
}

/// A range may name a leaf, something that holds it, or some of its lanes, and may leave out a block's name.
bool covers(std::string_view name, std::string_view leaf, unsigned lane) {
  for (size_t dot = 0; dot != leaf.npos; dot = leaf.find('.'), leaf.remove_prefix(dot + 1)) {
    if (leaf.starts_with(name) && (leaf == name || leaf[name.size()] == '.' || leaf[name.size()] == '['))
      return true;
    if (name.starts_with(leaf) && picks_lane(name.substr(leaf.size()), lane)) return true;
  }
  return false;
}

bool covers_any_lane(std::string_view name, std::string_view leaf) {
  return std::ranges::any_of(std::array{0u, 1u, 2u, 3u},
                             [&](unsigned lane) { return covers(name, leaf, lane); });
}

/// Depends on no other input, so a range for one leaves the samples of the others as they were.
exec::Random random_for(uint64_t seed, uint32_t batch, std::string_view name) {
  uint64_t state = exec::Random(seed).bits() + batch;
  for (const char letter : name) state = exec::Random(state ^ uint8_t(letter)).bits();
  return exec::Random(state);
}

/// The part of a range that one batch takes.
InputRange part_of(InputRange whole, uint32_t batch, exec::Random random, bool is_float) {
  const auto only = [&](double value) { return InputRange{value, value}; };
  const double nearest_zero = std::clamp(0.0, whole.low, whole.high);
  if (is_at_edges(batch))
    return random.pick({only(whole.low), only(whole.high), only(nearest_zero), whole, whole});
  if (batch % 4 != 1 || !is_float || whole.low == whole.high) return whole;
  const double greatest = std::max(-whole.low, whole.high);
  const double least = nearest_zero != 0 ? std::abs(nearest_zero) : std::min(greatest, 1.0) / 8;
  const double magnitude = std::max(least, std::exp(random.real(std::log(least), std::log(greatest))));
  return {std::max(whole.low, -magnitude), std::min(whole.high, magnitude)};
}

bool gives_value(const Json& section, std::string_view name) {
  return std::ranges::any_of(section.items, [&](const Json& item) {
    return item.key == name ||
           (item.key != "ranges" && item.is(Json::Kind::object) && gives_value(item, name));
  });
}

void drop_value(Json& object, std::string_view name) {
  std::erase_if(object.items, [&](const Json& item) {
    return item.key == name ||
           (!item.key.empty() && covers_any_lane(name, item.key) && name.size() < item.key.size());
  });
  for (Json& item : object.items)
    if (item.is(Json::Kind::object))
      drop_value(item, name.starts_with(item.key + '.') ? name.substr(item.key.size() + 1) : name);
}

NamedRange read_range(const Json& json) {
  if (!json.is(Json::Kind::array) || json.items.size() != 2) json.fail("expected [low, high]");
  const auto end = [&](size_t index) {
    return ir::bits_to_float(read_scalar(json.items[index], ir::Scalar::f64), ir::Scalar::f64);
  };
  if (!std::isfinite(float(end(0))) || !std::isfinite(float(end(1))) || end(0) > end(1))
    json.fail("expected two finite numbers, the lower one first");
  return {json.key == "*" ? "" : json.key, {end(0), end(1)}};
}

}  // namespace

Sampler::Sampler(const exec::Interface& interface, const SampleOptions& options)
    : interface_(interface), options_(options) {
  if (options.names_must_match) check_names();
  if (!options.fixed || interface.shader().stage != Stage::vertex) return;
  exec::Job job = interface.blank_job();
  options.fixed->apply(interface, job);
  if (job.vertices.count > 1) vertices_ = job.vertices.count;
}

void Sampler::check_names() const {
  const exec::Resources resources = interface_.blank_job().resources;
  std::vector<std::string> leaves;
  std::string roots;
  for (const Place& root : interface_.roots()) {
    if (interface_.mode(root) == ir::Mode::output || (root.is_built_in() && root.name != position_name))
      continue;
    roots += (roots.empty() ? "" : ", ") + root.name;
    for (const Place& leaf : interface_.leaves(root, resources)) leaves.push_back(leaf.name);
  }
  for (const NamedRange& given : options_.ranges)
    if (!given.name.empty() && std::ranges::none_of(leaves, [&](const std::string& leaf) {
          return covers_any_lane(given.name, leaf);
        }))
      throw CompileError({}, fmt::format("a range names '{}', which is no input of the shader; it has: {}",
                                         given.name, roots.empty() ? "none" : roots));
}

InputRange Sampler::whole_range(std::string_view name, unsigned lane, InputRange otherwise,
                                bool is_float) const {
  for (const NamedRange& given : std::views::reverse(options_.ranges))
    if (!given.name.empty() && covers(given.name, name, lane)) return given.range;
  for (const NamedRange& given : options_.ranges)
    if (given.name.empty() && is_float) otherwise = given.range;
  return otherwise;
}

InputRange Sampler::whole_range(const Place& leaf, unsigned lane) const {
  if (interface_.type(leaf).value.is_float()) return whole_range(leaf.name, lane, {0, 1}, true);
  const InputRange range = whole_range(leaf.name, lane, {0, 3}, false);
  const auto whole = [](double number) { return std::clamp(std::round(number), -0x1p62, 0x1p62); };
  return {whole(range.low), whole(range.high)};
}

void Sampler::place_on_screen(uint32_t number, exec::FragmentDraw& draw) const {
  exec::Random random = random_for(options_.seed, number, position_name);
  const auto pick = [&](unsigned axis, InputRange otherwise, double most) {
    const InputRange range = whole_range(position_name, axis, otherwise, false);
    return std::clamp(random.real(range.low, range.high), 0.0, most);
  };
  draw.left = uint32_t(pick(0, {0, 0}, farthest_pixel));
  draw.top = uint32_t(pick(1, {0, 0}, farthest_pixel));
  const double depth = pick(2, {0, 1}, farthest_pixel);
  draw.depth.fill(float(depth <= 1 ? depth : random.real(0, 1)));  // A range in pixels is not meant for z.
}

exec::Job Sampler::seeded(uint32_t number, uint32_t width, uint32_t height) const {
  const auto range_of = [&](const Place& leaf, unsigned lane) {
    return part_of(whole_range(leaf, lane), number, random_for(options_.seed, number, leaf.name),
                   interface_.type(leaf).value.is_float());
  };
  exec::Job job = exec::seeded_job(interface_, {random_for(options_.seed, number, "").bits(), width, height,
                                                false, false, options_.texture_size, range_of});
  place_on_screen(number, job.fragments);
  job.vertices.instance = 0;  // An inputs file could not reproduce another.
  job.wave_size = options_.wave_size;
  job.step_limit = options_.step_limit;
  return job;
}

exec::Job Sampler::batch(uint32_t number) const {
  exec::Job job = vertices_ ? seeded(number, vertices_, 1) : seeded(number, batch_side, batch_side);
  if (options_.fixed) options_.fixed->apply(interface_, job);
  return job;
}

exec::Job Sampler::viewport(uint32_t number, uint32_t width, uint32_t height) const {
  exec::Job job = seeded(number, width, height);
  for (const Place& leaf : blended_varyings(interface_)) {
    std::array<ir::Value, 3> corners;
    corners.fill(interface_.input(job, leaf, 0));
    for (unsigned axis = 0; axis < std::min(corners[0].type.lanes(), 2u); ++axis) {
      const InputRange range = whole_range(leaf, axis);
      for (unsigned corner = 0; corner < 3; ++corner)
        corners[corner].set_float(axis, corner == axis + 1 ? range.high : range.low);
    }
    set_viewport_corners(interface_, job, leaf, corners);
  }
  if (options_.fixed) options_.fixed->apply(interface_, job);
  return job;
}

bool Sampler::is_ranged(std::string_view name) const {
  return (options_.fixed && gives_value(options_.fixed->values, name.substr(name.rfind('.') + 1))) ||
         std::ranges::any_of(options_.ranges, [&](const NamedRange& given) {
           return given.name.empty() || covers_any_lane(given.name, name) ||
                  covers_any_lane(name, given.name);
         });
}

std::vector<std::string> Sampler::unranged_inputs() const {
  std::vector<std::string> names;
  for (const Place& input : used_inputs(interface_))
    if (!input.is_built_in() && interface_.type(input).kind != ir::TypeKind::sampler &&
        !is_ranged(input.name))
      names.push_back(input.name);
  return names;
}

std::vector<Place> used_inputs(const exec::Interface& interface) {
  const ir::Function& code = interface.shader().entry();
  std::set<std::pair<ir::VariableId, uint32_t>> named;  // With a member, or `unset` for the variable itself.
  for (const ir::Inst& inst : code.insts) {
    if (inst.op == ir::Op::deref_var) named.insert({inst.imm, ir::unset});
    if (inst.op == ir::Op::deref_field && code.is(code.operands(inst)[0], ir::Op::deref_var))
      named.insert({code[code.operands(inst)[0].id()].imm, inst.imm});
  }
  std::vector<Place> used;
  for (const auto& [variable, member] : named) {
    const ir::Mode mode = interface.shader().variables[variable].mode;
    if (mode < ir::Mode::input || mode > ir::Mode::atomic_counter || mode == ir::Mode::output) continue;
    const Place whole = interface.whole_variable(variable);
    if (member != ir::unset)
      used.push_back(interface.child(whole, member));
    else if (interface.type(whole).kind != ir::TypeKind::struct_)
      used.push_back(whole);
  }
  return used;
}

void merge_ranges(InputsFile& file, std::vector<NamedRange>& ranges) try {
  std::vector<NamedRange> merged;
  if (const Json* section = file.values.member("ranges")) {
    if (!section->is(Json::Kind::object)) section->fail("expected an object of ranges by name");
    for (const Json& item : section->items) merged.push_back(read_range(item));
  }
  for (const NamedRange& given : ranges)
    if (!given.name.empty()) drop_value(file.values, given.name);
  ranges.insert(ranges.begin(), merged.begin(), merged.end());
} catch (const CompileError& error) {
  file.fail(error);
}

}  // namespace mezzo::cli
