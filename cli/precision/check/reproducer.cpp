#include "cli/precision/check/reproducer.h"

#include <fmt/format.h>

#include <cmath>

#include "cli/run/inputs.h"
#include "cli/run/texture_inputs.h"
#include "cli/run/values.h"
#include "ir/exec/raster.h"

namespace mezzo::cli {
namespace {

using exec::Place;

/// A larger image comes from the user's inputs file, which the command names too.
constexpr size_t most_texels = 4096;

class InputWriter {
 public:
  /// With `only`, every invocation gets the inputs of that one.
  InputWriter(const exec::Interface& interface, const exec::Job& job, std::optional<uint32_t> only)
      : interface_(interface), job_(job), only_(only) {}

  std::vector<InputValue> write() const {
    const exec::Result memory{job_.resources};
    std::vector<InputValue> values;
    for (const Place& input : used_inputs(interface_)) {
      const ir::Mode mode = interface_.mode(input);
      if (input.qualifiers.built_in == ir::BuiltIn::frag_coord) values.push_back({input.name, position()});
      if (input.is_built_in()) continue;
      if (mode != ir::Mode::input && mode != ir::Mode::resource) {
        values.push_back({input.name, show_place(interface_, memory, input, 0)});
        continue;
      }
      for (const Place& leaf : interface_.leaves(input, job_.resources)) {
        std::string json = mode == ir::Mode::resource    ? texture(leaf)
                           : job_.stage == Stage::vertex ? attribute(leaf)
                                                         : varying(leaf);
        if (!json.empty()) values.push_back({leaf.name, std::move(json)});
      }
    }
    return values;
  }

 private:
  std::string show(const Place& leaf, const ir::Value& value) const {
    return show_value(value, interface_.type(leaf).is_signed);
  }

  std::pair<uint32_t, uint32_t> pixel() const {
    return {only_.value_or(0) % job_.fragments.width, only_.value_or(0) / job_.fragments.width};
  }

  std::string position() const {
    const exec::FragmentDraw& draw = job_.fragments;
    return fmt::format("[{}, {}, {}]", draw.left + pixel().first, draw.top + pixel().second, draw.depth[0]);
  }

  std::string attribute(const Place& leaf) const {
    if (only_) return show(leaf, interface_.input(job_, leaf, *only_));
    std::string list;
    for (uint32_t vertex = 0; vertex < job_.vertices.count; ++vertex)
      list += (vertex ? ", " : "") + show(leaf, interface_.input(job_, leaf, vertex));
    return '[' + list + ']';
  }

  std::string varying_at(const Place& leaf, float x, float y) const {
    ir::Value value = interface_.input(job_, leaf, 0);
    const bool blends = value.type.is_float() && leaf.qualifiers.interpolation != ir::Interpolation::flat;
    for (unsigned lane = 0; blends && lane < value.type.lanes(); ++lane) {
      const auto corner = [&](uint32_t index) {
        return float(interface_.input(job_, leaf, index).as_float(lane));
      };
      value.set_float(lane, exec::interpolate(corner(0), corner(1), corner(2),
                                              perspective_weights(job_.fragments, x, y)));
    }
    return show(leaf, value);
  }

  std::string varying(const Place& leaf) const {
    if (only_) return varying_at(leaf, float(pixel().first) + 0.5f, float(pixel().second) + 0.5f);
    return fmt::format(R"({{"top_left": {}, "top_right": {}, "bottom_left": {}}})", varying_at(leaf, 0, 0),
                       varying_at(leaf, float(job_.fragments.width), 0),
                       varying_at(leaf, 0, float(job_.fragments.height)));
  }

  std::string texels(const Place& leaf, const exec::Image& image, size_t count) const {
    const ir::ValueType type = interface_.type(leaf).value.with_width(32).with_lanes(4);
    std::string list;
    for (size_t index = 0; index < count; ++index) {
      const auto [red, green, blue, alpha] = image.texels[index * image.samples];
      list += (index ? ", " : "") + show(leaf, {type, false, {red, green, blue, alpha}});
    }
    return count == 1 ? list : '[' + list + ']';
  }

  std::string texture(const Place& leaf) const {
    const exec::Slot slot = interface_.layout().slot(leaf.pointer);
    const exec::Image* image = job_.resources.image(slot);
    std::string settings;
    if (const exec::Sampler* sampler = job_.resources.sampler(slot))
      settings = fmt::format(R"("filter": "{}", "wrap": ["{}", "{}", "{}"])",
                             list_item(filter_names, unsigned(sampler->magnify)),
                             list_item(wrap_names, unsigned(sampler->wrap[0])),
                             list_item(wrap_names, unsigned(sampler->wrap[1])),
                             list_item(wrap_names, unsigned(sampler->wrap[2])));
    if (!image) return '{' + settings + '}';
    if (image->texels.size() > most_texels || image->levels > 1) return "";
    const bool is_plain = std::ranges::count(image->texels, image->texels[0]) == std::ssize(image->texels);
    const std::string list = texels(leaf, *image, is_plain ? 1 : image->texels.size() / image->samples);
    if (is_plain && is_only_sampled(leaf)) return list;
    return fmt::format(R"({{{}{}"size": [{}, {}, {}], "texels": {}}})", settings,
                       settings.empty() ? "" : ", ", image->extent.width, image->extent.height,
                       image->extent.depth * image->layers, list);
  }

  /// Whether the size of an image of one colour cannot matter.
  bool is_only_sampled(const Place& leaf) const {
    const ir::ImageInfo& image = interface_.type(leaf).image;
    return !image.storage && image.dim != ir::ImageDim::subpass &&
           !interface_.shader().entry().ops.intersects({ir::Op::fetch, ir::Op::image_size});
  }

  const exec::Interface& interface_;
  const exec::Job& job_;
  std::optional<uint32_t> only_;
};

std::vector<std::string> options_for(const exec::Job& job, const exec::Interface& interface) {
  std::vector<std::string> options;
  const auto [across, down, deep] = job.dispatch.groups;
  if (job.stage == Stage::compute) options.push_back(fmt::format("--groups={}x{}x{}", across, down, deep));
  if (job.stage == Stage::vertex && job.vertices.count > 1)
    options.push_back(fmt::format("--vertices={}", job.vertices.count));
  if (job.stage == Stage::fragment && job.invocation_count() > 1)
    options.push_back(fmt::format("--size={}x{}", job.fragments.width, job.fragments.height));
  if (!job.fragments.front_facing && interface.find("gl_FrontFacing")) options.push_back("--back-facing");
  return options;
}

/// The job that `mezzo run` makes of `inputs`, shaped like `model` or with one invocation.
exec::Job read_back(const Trial& trial, const std::vector<InputValue>& inputs, const exec::Job& model,
                    bool is_single) {
  exec::Job job = trial.interface.blank_job(is_single ? 1 : std::max(model.invocation_count(), 1u), 0);
  if (!is_single) job.fragments.width = model.fragments.width, job.fragments.height = model.fragments.height;
  job.fragments.front_facing = model.fragments.front_facing;
  job.dispatch = model.dispatch;
  job.wave_size = model.wave_size;
  job.step_limit = model.step_limit;
  if (trial.options.fixed) trial.options.fixed->apply(trial.interface, job);
  read_inputs(parse_json(inputs_file_text(inputs)), "", trial.interface, job);
  return job;
}

/// Runs `job` at both widths, and takes the worst cell of `output`.
std::optional<Reproducer> rerun(const Trial& trial, const ir::Shader& lowered, const exec::Job& job,
                                uint32_t output, std::optional<uint32_t> only_cell) {
  const std::optional<exec::Result> right = trial.run(trial.reference, job), given = trial.run(lowered, job);
  Reproducer found{job, Outputs(trial.interface, job)};
  for (uint32_t index = 0; right && index < found.outputs.cells.size(); ++index) {
    const Outputs::Cell& cell = found.outputs.cells[index];
    if (cell.output != output || index != only_cell.value_or(index)) continue;
    const Reading expected = found.outputs.read(cell, job, *right);
    const std::optional<Reading> actual =
        given ? std::optional(found.outputs.read(cell, job, *given)) : std::nullopt;
    const double error = actual ? found.outputs.error(cell, expected, *actual).value_or(0) : INFINITY;
    if (error > found.error)
      std::tie(found.cell, found.expected, found.actual, found.error) =
          std::tie(cell, expected, actual, error);
  }
  return found.error > trial.tolerance_of(found.outputs.names[output]) ? std::optional(std::move(found))
                                                                       : std::nullopt;
}

}  // namespace

Reproducer reproduce(const Trial& trial, const ir::Shader& lowered, const Sample& sample) {
  const exec::Job& job = trial.batches[sample.batch].job;
  const Outputs::Cell& cell = trial.outputs.cells[sample.cell];
  for (const bool is_single : {true, false}) {
    if (is_single && !trial.outputs.is_per_invocation(cell)) continue;
    std::vector<InputValue> inputs =
        InputWriter(trial.interface, job, is_single ? std::optional(cell.index) : std::nullopt).write();
    try {
      std::optional<Reproducer> found =
          rerun(trial, lowered, read_back(trial, inputs, job, is_single), cell.output, std::nullopt);
      if (!found || std::isinf(found->error) != std::isinf(sample.error)) continue;
      found->inputs = std::move(inputs);
      found->run_options = options_for(found->job, trial.interface);
      return std::move(*found);
    } catch (const CompileError&) {
      break;  // An address, for one, cannot be written in an inputs file.
    }
  }
  return rerun(trial, lowered, job, cell.output, sample.cell).value();
}

std::string inputs_file_text(const std::vector<InputValue>& inputs) {
  std::string text;
  for (const InputValue& input : inputs)
    text += fmt::format("{}\n  \"{}\": {}", text.empty() ? "" : ",", input.name, input.json);
  return '{' + text + "\n}\n";
}

}  // namespace mezzo::cli
