// What lowering promises, measured on the final code: the widths that the rules give, no loss against 32
// bits, and `precise` results that do not depend on their surroundings.
#include <fmt/format.h>

#include <catch2/catch.hpp>

#include "cli/driver/emit_isa.h"
#include "ir/exec/seeded.h"
#include "test/execution/harness/checks.h"
#include "test/support/files.h"
#include "test/support/process.h"

namespace mezzo::test {
namespace {

/// Nothing for a shader that has no ISA.
std::optional<rdna2::Statistics> measure(const std::string& path, MediumpMode mediump,
                                         OptLevel level = OptLevel::speed) {
  cli::Settings settings{.mediump = mediump, .measure_isa = true};
  settings.source.opt_level = level;
  if (path.contains("/gl-")) settings.source.dialect = frontend::Dialect::opengl;
  cli::Compilation compilation = cli::Compilation::from_file(path, settings);
  compilation.run([&] { cli::compile_to_isa(compilation); });
  return compilation.statistics;
}

/// `kept` gets `expression`, and `other` gets `neighbour`, which shares parts of it.
std::string guarded_shader(std::string_view qualifier, std::string_view expression,
                           std::string_view neighbour) {
  return fmt::format(R"(#version 320 es
precision mediump float;
layout(location = 0) in vec4 a;
layout(location = 1) in vec4 b;
layout(location = 2) in vec4 c;
layout(location = 3) in highp vec4 h;
layout(location = 0) {} out highp vec4 kept;
layout(location = 1) out highp vec4 other;
void main() {{
  other = {};
  kept = {};
}})",
                     qualifier, neighbour, expression);
}

constexpr const char* guarded_expressions[] = {
    "a * b + c",
    "a * b",
    "(a * b + c) * h",
    "(a + b) - a",
    "a * 3.1 * 0.7 + b / c",
    "vec4(a.x * b.y + c.z)",
    "mix(a, b, c) * dot(a, b)",
    "normalize(a + b) * inversesqrt(abs(c))",
    "fma(a, b, c) + pow(abs(a), b)",
};

/// Those after the first make 16 bits pay, or 32, or offer something to fuse.
constexpr const char* neighbours[] = {
    "h",
    "((a * b + c) * a + b) * (a * b) * (a + b) + c * c",
    "a * b * h + (a + b) * h + (a * b + c) * h",
    "vec4(a.x * b.y) * h + dot(a, b) + mix(a, b, c) - normalize(a + b)",
};

Fault compare_surroundings(const char* qualifier, const char* expression, const Setup& setup) {
  std::optional<std::vector<exec::Words4>> first;
  for (const char* neighbour : neighbours) {
    Program program("guarded.vert", guarded_shader(qualifier, expression, neighbour));
    const exec::Job job = exec::seeded_job(exec::Interface(program.shader()), {});
    const std::vector<exec::Words4> kept =
        program.run(setup, job).output(exec::OutputKind::location, 0)->values;
    if (first && kept != *first)
      return fmt::format("{} {} changes beside {}", qualifier, expression, neighbour);
    first = kept;
  }
  return std::nullopt;
}

}  // namespace

TEST_CASE("each precision case gets its width in the ISA") {
  const std::optional<std::string> folder = shared_path("precision-cases");
  if (!folder) return;
  for (const std::string& path : files_under(*folder, {".frag", ".vert", ".comp"})) {
    INFO(path);
    const bool is_lowered = read_file(path).contains("expect: 16");
    CHECK((measure(path, MediumpMode::bits16, OptLevel::none).value().arithmetic_16bit > 0) == is_lowered);
    if (!is_lowered) CHECK(measure(path, MediumpMode::bits16).value().arithmetic_16bit == 0);
    CHECK(measure(path, MediumpMode::bits32).value().arithmetic_16bit == 0);
  }
}

TEST_CASE("no corpus shader is longer with lowering than without") {
  const std::optional<std::string> folder = shared_path("corpus");
  if (!folder) return;
  size_t shorter = 0;
  for (const std::string& path : files_under(*folder, {".frag", ".vert", ".comp"})) {
    const std::optional<rdna2::Statistics> full = measure(path, MediumpMode::bits32);
    if (!full) continue;
    INFO(path);
    const uint32_t lowered = measure(path, MediumpMode::bits16).value().instructions;
    CHECK(lowered <= full->instructions);
    shorter += lowered < full->instructions;
  }
  CHECK(shorter > 0);
}

TEST_CASE("mediump vector arithmetic takes little more than half the instructions") {
  const auto vector_alu = [](MediumpMode mediump) {
    return measure(source_path("examples/colour_grade.frag"), mediump)
        .value()
        .by_unit[unsigned(rdna2::Unit::vector_alu)];
  };
  CHECK(vector_alu(MediumpMode::bits16) <= 0.55 * vector_alu(MediumpMode::bits32));
}

TEST_CASE("precise and invariant results have the same bits whatever surrounds them") {
  const std::vector<std::string> names(std::begin(guarded_expressions), std::end(guarded_expressions));
  const Tally tally = sweep(names, names.size(), [&](size_t index, const Report& report) {
    for (const char* qualifier : {"precise", "invariant"})
      check_setups({{Executor::ir}, {Executor::isa}, {Executor::spirv}}, report, [&](const Setup& setup) {
        return compare_surroundings(qualifier, guarded_expressions[index], setup);
      });
  });
  CHECK(tally.failed == 0);
}

}  // namespace mezzo::test
