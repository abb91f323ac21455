// `mezzo run FILE`: compiles a shader, builds a job from the command line and the inputs file, and executes
// it.
#include "backend/rdna2/sim/simulate.h"
#include "cli/commands.h"
#include "cli/driver/emit_isa.h"
#include "cli/io/output.h"
#include "cli/run/flush_denormals.h"
#include "cli/run/inputs.h"
#include "cli/run/request.h"
#include "cli/run/results.h"
#include "cli/run/values.h"
#include "ir/exec/interpreter.h"
#include "ir/exec/sampling.h"
#include "ir/exec/seeded.h"
#include "passes/pipeline.h"

namespace mezzo::cli {
namespace {

constexpr uint32_t drawing_side = 256;

void check_stage(const RunRequest& request, Stage stage) {
  if (stage != Stage::vertex && stage != Stage::fragment && stage != Stage::compute)
    throw CompileError({}, "only vertex, fragment and compute shaders can be run");
  if (request.groups && stage != Stage::compute) throw UsageError("--groups is for compute shaders");
  if (request.vertices && stage != Stage::vertex) throw UsageError("--vertices is for vertex shaders");
  if (request.size && stage == Stage::vertex) throw UsageError("--size is not for vertex shaders");
}

/// In a drawing, varyings run from 0 to 1 across in x and down in y, as texture coordinates would.
void set_ramps(const exec::Interface& interface, exec::Job& job) {
  for (const exec::Place& leaf : blended_varyings(interface)) {
    const ir::Value zero{interface.type(leaf).value};
    std::array corners{zero, zero, zero};
    for (unsigned axis = 0; axis < std::min(zero.type.lanes(), 2u); ++axis)
      corners[axis + 1].set_float(axis, 1);
    set_viewport_corners(interface, job, leaf, corners);
  }
}

exec::Job initial_job(const RunRequest& request, const exec::Interface& interface) {
  const Stage stage = interface.shader().stage;
  const bool draws = !request.drawings.empty();
  const uint32_t side = draws && stage != Stage::vertex ? drawing_side : 1;
  const auto [width, height, depth] =
      request.size.value_or(std::array{request.vertices.value_or(side), side, 1u});
  exec::Job job = request.seed ? exec::seeded_job(interface, {*request.seed, width, height})
                               : interface.blank_job(request.vertices.value_or(1), 0);
  job.fragments.width = width;
  job.fragments.height = height;
  job.fragments.front_facing = !request.back_facing;
  job.dispatch.groups = request.groups.value_or(std::array{1u, 1u, 1u});
  job.wave_size = request.settings.wave_size;
  job.step_limit = request.step_limit.value_or(job.step_limit);
  if (draws && stage == Stage::fragment && !request.seed) set_ramps(interface, job);
  for (exec::BoundImage& bound : job.resources.images) {
    if (request.seed || bound.use != exec::ImageUse::storage || bound.image.shape != exec::ImageShape::d2)
      continue;
    bound.image.extent = {width, height, 1};
    bound.image.texels.assign(bound.image.level_start(1), exec::round_to_format(bound.image.format, {}));
  }
  return job;
}

void apply_words(const std::vector<uint8_t>& words, exec::Job& job) {
  exec::Buffer* buffer = job.resources.buffer({});
  if (!buffer || buffer->use != exec::BufferUse::storage)
    throw CompileError({}, "--words needs a storage buffer at set 0, binding 0");
  buffer->bytes.resize(std::max(buffer->bytes.size(), words.size()));
  std::ranges::copy(words, buffer->bytes.begin());
}

/// A compute shader that draws gets a workgroup for every part of its image.
void cover_image(const exec::Interface& interface, const exec::Place& drawable, exec::Job& job) {
  const exec::Extent extent = job.resources.image(interface.layout().slot(drawable.pointer))->extent;
  const std::array sides{extent.width, extent.height, extent.depth};
  for (unsigned axis = 0; axis < 3; ++axis)
    job.dispatch.groups[axis] = (sides[axis] - 1) / interface.shader().modes.workgroup_size[axis] + 1;
}

exec::Result execute(const RunRequest& request, Compilation& compilation, ir::Shader shader,
                     const exec::Job& job) {
  if (request.on_isa) {
    // The back end starts again from the source, and would repeat what the front end has said.
    compilation.diagnostics = {};
    compilation.sources.files.resize(1);
    const rdna2::Compiled compiled = compile_to_isa(compilation);
    return rdna2::simulate(encode(compiled.assembly), compiled.metadata, job);
  }
  passes::optimize(shader, {.level = request.settings.source.opt_level});
  DenormalFlusher flusher;
  return exec::interpret(shader, job, {.watcher = request.flushes ? &flusher : nullptr});
}

/// Returns what belongs on standard output.
std::string run_shader(const RunRequest& request, Compilation& compilation) try {
  ir::Shader shader = compilation.translate(MediumpMode::bits16);
  check_stage(request, shader.stage);
  passes::specialize(shader, request.settings.specializations);
  const exec::Interface interface(shader);

  exec::Job job = initial_job(request, interface);
  for (const std::string& path : request.inputs_files) InputsFile(path).apply(interface, job);
  if (request.words) apply_words(*request.words, job);
  std::vector<exec::Place> drawables;
  for (const RunRequest::Drawing& drawing : request.drawings)
    drawables.push_back(find_drawable(interface, job, drawing.name));
  if (job.stage == Stage::compute && !drawables.empty() && !request.groups)
    cover_image(interface, drawables[0], job);

  exec::Result result = execute(request, compilation, shader, job);
  for (size_t index = 0; index < drawables.size(); ++index)
    write_output(request.drawings[index].path, encode_png(draw(interface, job, result, drawables[index])));
  if (!request.words) return drawables.empty() ? show_results(interface, job, result, request.as_json) : "";
  std::vector<uint8_t>& words = result.resources.buffer({})->bytes;
  words.resize(request.words->size());
  return show_words(words) + '\n';
} catch (const exec::ExecutionError& error) {
  const bool ran_out = error.cause == exec::ExecutionError::Cause::step_limit;
  throw CompileError(error.loc, error.what() + std::string(ran_out ? "; --max-steps raises the limit" : ""));
}

}  // namespace

int run_command(Arguments arguments) {
  const std::optional<RunRequest> request = parse_run_request(arguments);
  if (!request) return success;
  Compilation compilation = Compilation::from_file(request->file, request->settings);
  std::string output;
  try {
    const bool succeeded = compilation.run([&] { output = run_shader(*request, compilation); });
    write_messages(compilation.messages());
    if (!succeeded) return input_fault;
  } catch (const InputsError& error) {
    write_messages(error.text);
    return input_fault;
  }
  write_output("-", output);
  return success;
}

}  // namespace mezzo::cli
