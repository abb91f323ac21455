#include "cli/precision/check/pictures.h"

#include <cmath>

#include "cli/run/results.h"
#include "ir/diagnostics.h"

namespace mezzo::cli {
namespace {

std::array<uint8_t, 4> colour_of(double error, double tolerance) {
  if (std::isinf(error)) return {255, 0, 255, 255};
  if (error > tolerance) return {uint8_t(160 + 95 * std::min(error / (8 * tolerance), 1.0)), 0, 0, 255};
  const auto grey = uint8_t(error > 0 ? 127 * error / tolerance : 0);
  return {grey, grey, grey, 255};
}

Picture draw_difference(const Trial& trial, const exec::Job& job, const exec::Place& drawn,
                        const exec::Result& right, const exec::Result& given) {
  Picture picture{job.fragments.width, job.fragments.height};
  picture.pixels.resize(job.invocation_count(), colour_of(0, 0));
  const Outputs outputs(trial.interface, job);
  for (const Outputs::Cell& cell : outputs.cells) {
    const std::string name = outputs.name_of(cell);
    if (name != drawn.name && name != "discard") continue;
    const double error =
        outputs.error(cell, outputs.read(cell, job, right), outputs.read(cell, job, given)).value_or(0);
    if (error > 0)
      picture.pixels[cell.index] = colour_of(error, trial.tolerance_of(outputs.names[cell.output]));
  }
  return picture;
}

}  // namespace

Picture draw_comparison(const Trial& trial, const ir::Shader& lowered, const exec::Job& viewport) {
  const exec::Place drawn = find_drawable(trial.interface, viewport, "");
  if (trial.interface.mode(drawn) != ir::Mode::output)
    throw CompileError({}, "the shader has no colour output to draw");
  const auto finish = [&](const ir::Shader& shader) {
    std::optional<exec::Result> result = trial.run(shader, viewport);
    if (!result) throw CompileError({}, "there is no picture, since the shader does not finish");
    return std::move(*result);
  };
  const exec::Result right = finish(trial.reference), given = finish(lowered);
  const Picture panels[] = {draw(trial.interface, viewport, right, drawn),
                            draw(trial.interface, viewport, given, drawn),
                            draw_difference(trial, viewport, drawn, right, given)};
  const size_t width = viewport.fragments.width;
  Picture all{uint32_t(3 * width), viewport.fragments.height};
  for (size_t row = 0; row < all.height; ++row)
    for (const Picture& panel : panels)
      std::copy_n(&panel.pixels[row * width], width, std::back_inserter(all.pixels));
  return all;
}

}  // namespace mezzo::cli
