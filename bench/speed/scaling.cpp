#include <fmt/format.h>

#include "bench/speed/benchmarks.h"
#include "cli/io/output.h"

namespace mezzo::bench {
namespace {

/// Each text is repeated for the numbers below the size, with `{0}` for the number and `{1}` for the next.
struct Shape {
  const char* name;
  size_t size;
  const char* global;
  const char* first;      ///< In main.
  const char* second;     ///< In main, after all of `first`.
  bool in_block = false;  ///< The globals are the members of a uniform block, `b`.
};

constexpr Shape shapes[] = {
    {"straight-line code", 2000, "", "v = v.yzwx * x + fract(v * {1}.5);", ""},
    {"branches", 1000, "", "if (v.x > {0}.0) v = sin(v) * x; else v.y += texture(image, v.zw).x;", ""},
    {"loops", 500, "", "for (int i = 0; i < int(x.w); ++i) v = v * x + {0}.0;", ""},
    {"nesting", 100, "", "if (v.x > {0}.0) {{ v = v.yzwx * x;", "v += x; }}"},
    {"nested loops", 100, "", "for (int i{0} = 0; i{0} < int(v.w); ++i{0}) {{ v = v.yzwx * x;", "v += x; }}"},
    {"early returns", 300, "", "if (v.x > {0}.0) {{ color = v; return; }} v = sin(v);", ""},
    {"live values", 300, "", "vec4 t{0} = v = sin(v) * {1}.0;", "v = v * x + t{0};"},
    {"functions", 1000, "vec4 f{0}(vec4 p) {{ return p.yzwx * {1}.0 + p; }}", "v = f{0}(v);", ""},
    {"uniforms", 300, "uniform vec4 u{0};", "v = v * x + u{0};", ""},
    {"block members", 400, "vec4 u{0};", "v = v * x + b.u{0};", "", true},
};

std::string repeated(std::string_view pattern, size_t count) {
  std::string text;
  for (size_t i = 0; i < count && !pattern.empty(); ++i)
    text += fmt::format(fmt::runtime(pattern), i, i + 1) + '\n';
  return text;
}

std::optional<Cost> measure_shape(const Setup& setup, const std::string& kind, const Shape& shape,
                                  size_t size) {
  std::string globals = repeated(shape.global, size);
  if (shape.in_block) globals = "uniform Block {\n" + globals + "} b;\n";
  cli::write_output("shape.frag",
                    fmt::format("#version 450\nin vec4 x;\nout vec4 color;\nuniform sampler2D image;\n"
                                "{}void main() {{\nvec4 v = x;\n{}{}color = v;\n}}\n",
                                globals, repeated(shape.first, size), repeated(shape.second, size)));
  return measure(setup.mezzo_command(kind) + Words{"shape.frag"}, setup.runs);
}

}  // namespace

void measure_scaling(const Setup& setup) {
  fmt::print(
      "\nTen times the source.\n\n| Shape | Output | Size | ms | ms at 10x | Time | MB | MB at 10x | Memory "
      "|\n"
      "|---|---|--:|--:|--:|--:|--:|--:|--:|\n");
  for (const Shape& shape : shapes) {
    for (const std::string& kind : setup.kinds) {
      const auto small = measure_shape(setup, kind, shape, shape.size);
      const auto large = measure_shape(setup, kind, shape, 10 * shape.size);
      fmt::print("| {} | {} | {} | ", shape.name, kind, shape.size);
      if (small && large)
        fmt::print("{:.1f} | {:.1f} | {:.1f}x | {:.1f} | {:.1f} | {:.1f}x |\n", small->milliseconds,
                   large->milliseconds, large->milliseconds / small->milliseconds, small->megabytes,
                   large->megabytes, large->megabytes / small->megabytes);
      else
        fmt::print("failed | | | | | |\n");
    }
  }
}

}  // namespace mezzo::bench
