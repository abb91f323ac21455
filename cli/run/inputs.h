// The inputs file of `mezzo run`: a JSON object of values by their GLSL names (docs/run.md).
#pragma once

#include "cli/run/json_tree.h"
#include "ir/exec/interface.h"

namespace mezzo::cli {

/// The largest x or y that gl_FragCoord can be given.
inline constexpr uint32_t farthest_pixel = 16384;

/// Writes the values of `inputs` into `job`.
/// File names are relative to `folder`, which is empty or ends in a slash. Throws CompileError.
void read_inputs(const Json& inputs, const std::string& folder, const exec::Interface& interface,
                 exec::Job& job);

/// An error in an inputs file, already as text, since it is located in no source of the compilation.
struct InputsError {
  std::string text;
};

class InputsFile {
 public:
  /// Reads `path`, or standard input for "-". Throws InputsError for wrong syntax.
  explicit InputsFile(const std::string& path);

  /// Writes its values into `job`. Throws InputsError.
  void apply(const exec::Interface& interface, exec::Job& job) const;
  [[noreturn]] void fail(const CompileError& error) const;

  Json values;

 private:
  std::string folder_;
  SourceMap file_;
};

/// The input leaves that are interpolated across the viewport.
std::vector<exec::Place> blended_varyings(const exec::Interface& interface);

/// Makes a varying leaf take these values at the top left, top right and bottom left corners of the viewport.
void set_viewport_corners(const exec::Interface& interface, exec::Job& job, const exec::Place& leaf,
                          std::array<ir::Value, 3> corners);

}  // namespace mezzo::cli
