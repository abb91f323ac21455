// The options of `mezzo run`.
#include "cli/run/request.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/arguments/settings_options.h"
#include "cli/run/picture.h"
#include "cli/run/values.h"

namespace mezzo::cli {
namespace {

using Text = const std::string&;

std::vector<uint8_t> parse_words(Text text) try {
  return read_words(text);
} catch (const std::invalid_argument& error) {
  throw UsageError(error.what());
}

RunRequest::Drawing parse_drawing(Text text) {
  const size_t equals = text.find('=');
  if (equals == text.npos || equals == 0 || equals + 1 == text.size()) throw UsageError("expected NAME=FILE");
  return {text.substr(0, equals), text.substr(equals + 1)};
}

}  // namespace

std::array<uint32_t, 3> parse_extent(std::string_view text, size_t most) {
  std::array<uint32_t, 3> sides{1, 1, 1};
  for (size_t axis = 0, start = 0; start <= text.size(); ++axis) {
    if (axis == most) throw UsageError(fmt::format("expected at most {} numbers", most));
    const size_t end = std::min(text.find_first_of("x,", start), text.size());
    sides[axis] = uint32_t(parse_integer(text.substr(start, end - start), 1, 65535));
    start = end + 1;
  }
  if (uint64_t(sides[0]) * sides[1] * sides[2] > most_pixels)
    throw UsageError(fmt::format("the product may be {} at most", most_pixels));
  return sides;
}

std::optional<RunRequest> parse_run_request(Arguments arguments) {
  RunRequest request;
  CommandLine command{
      "mezzo run [options] FILE",
      "Executes a vertex, fragment or compute shader on the CPU, and prints what it wrote.",
      {
          {"--on", "ir|isa", "the IR interpreter (default), or the gfx1030 simulator",
           [&](Text text) { request.on_isa = parse_choice(text, {"ir", "isa"}); }},
          {"--inputs", "FILE", "JSON with uniforms, varyings, buffers and textures by name",
           [&](Text text) { request.inputs_files.push_back(text); }},
          {"--words", "\"W W ...\"", "fill the buffer at set 0, binding 0, and print it afterwards",
           [&](Text text) { request.words = parse_words(text); }},
          {"--seed", "N", "start from random inputs, not zeros",
           [&](Text text) { request.seed = parse_integer(text, 0, INT64_MAX); }},
          {"-o", "FILE", "draw the first colour output or storage image as a PNG",
           [&](Text text) { request.drawings.push_back({"", text}); }},
          {"--draw", "NAME=FILE", "draw this colour output or storage image as a PNG",
           [&](Text text) { request.drawings.push_back(parse_drawing(text)); }},
          {"--size", "WxH", "the viewport; 1x1, or 256x256 for a drawing",
           [&](Text text) { request.size = parse_extent(text, 2); }},
          {"--groups", "XxYxZ", "workgroups to dispatch",
           [&](Text text) { request.groups = parse_extent(text, 3); }},
          {"--vertices", "N", "vertices to shade",
           [&](Text text) { request.vertices = parse_integer(text, 1, 1 << 20); }},
          {"--back-facing", "", "make gl_FrontFacing false", [&](Text) { request.back_facing = true; }},
          {"--flush-denormals", "", "16-bit floats below 6.1e-5 become zero, as on some GPUs",
           [&](Text) { request.flushes = true; }},
          {"--max-steps", "N", "stop a wave after N instructions",
           [&](Text text) { request.step_limit = parse_integer(text, 1, INT64_MAX); }},
          {"--json", "", "print the results as one JSON object", [&](Text) { request.as_json = true; }},
      },
      [&](Text operand) {
        if (!request.file.empty()) throw UsageError("run takes one shader");
        request.file = operand;
      }};
  add_settings_options(command.options, request.settings);
  if (!parse_arguments(command, arguments)) return std::nullopt;
  if (request.file.empty()) throw UsageError("run needs a shader");
  if (request.flushes && request.on_isa) throw UsageError("--flush-denormals is for --on=ir");
  if (request.file == "-" && std::ranges::contains(request.inputs_files, "-"))
    throw UsageError("only one of the shader and its inputs can be standard input");
  return request;
}

}  // namespace mezzo::cli
