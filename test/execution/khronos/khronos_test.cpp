// The Khronos conformance cases: those with values hold on every executor, and the negative ones are
// rejected.
#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <cmath>
#include <set>

#include "ir/exec/interface.h"
#include "test/execution/harness/checks.h"
#include "test/execution/khronos/case_shaders.h"
#include "test/support/files.h"

namespace mezzo::test {
namespace {

using Expect = KhronosCase::Expect;
using Numbers = std::vector<double>;

/// Some stages of a case, and the runs that check them.
class CaseRun {
 public:
  CaseRun(const KhronosCase& test, std::initializer_list<Stage> stages) : test_(test) {
    for (Stage stage : stages)
      programs_.emplace_back(test.name + '.' + std::string(stage_extension(stage)),
                             khronos_shader(test, stage));
  }

  bool is_accepted() try {
    for (Program& program : programs_) program.shader();
    return true;
  } catch (const Rejected&) {
    return false;
  }

  Fault check(const Setup& setup) {
    for (Program& program : programs_) program.compile(setup);
    if (test_.expect != Expect::pass) return std::nullopt;
    Program &first = programs_.front(), &last = programs_.back();
    // The rows of a vertex case are the vertices of one draw, so that its lanes diverge.
    const bool at_once = last.shader().stage == Stage::vertex && test_.uniforms.empty();
    const uint32_t rows = uint32_t(test_.row_count()), step = at_once ? rows : 1;
    for (uint32_t row = 0; row < rows; row += step) {
      exec::Result result = first.run(setup, make_job(first, row, step));
      if (programs_.size() == 2) result = last.run(setup, linked_job(result, row));
      for (uint32_t vertex = 0; vertex < step; ++vertex)
        if (Fault fault = compare(setup, result, row + vertex, vertex)) return fault;
    }
    return std::nullopt;
  }

  void keep_sources(const Report& report) const {
    for (const Program& program : programs_) report.fail("see " + keep_file(program.path(), program.text()));
  }

 private:
  static void assign(const exec::Interface& interface, const std::string& name, const Numbers& numbers,
                     exec::Job& job, uint32_t vertex) {
    const exec::Place* root = interface.find(name);
    size_t next = 0;
    for (const exec::Place& leaf : root ? interface.leaves(*root) : std::vector<exec::Place>()) {
      ir::Value value{interface.type(leaf).value};
      for (unsigned lane = 0; lane < value.type.lanes(); ++lane) value.set_float(lane, numbers.at(next++));
      if (interface.mode(leaf) == ir::Mode::input)
        interface.set_input(job, leaf, vertex, value);
      else
        interface.layout().store(job.resources, leaf.pointer, value);
    }
  }

  exec::Job make_job(Program& program, uint32_t first_row, uint32_t rows) const {
    const exec::Interface interface(program.shader());
    const bool is_vertex = program.shader().stage == Stage::vertex;
    uint32_t columns = 0;
    for (const CaseValue& value : test_.outputs) columns += shape_of(value).columns;
    exec::Job job = interface.blank_job(is_vertex ? rows : std::max(columns, 1u));
    for (const CaseValue& value : test_.uniforms) assign(interface, value.name, value.row(first_row), job, 0);
    for (uint32_t vertex = 0; vertex < (is_vertex ? rows : 3); ++vertex) {
      assign(interface, "dEQP_Position", {0, 0, 0, 1}, job, vertex);
      for (const CaseValue& value : test_.inputs)
        assign(interface, carrier_name(value), value.row(first_row + (is_vertex ? vertex : 0)), job, vertex);
    }
    return job;
  }

  /// The fragment job whose varyings are what the vertex shader wrote under the same names.
  exec::Job linked_job(const exec::Result& vertex_result, uint32_t row) {
    const exec::Interface from(programs_[0].shader()), to(programs_[1].shader());
    exec::Job job = make_job(programs_[1], row, 1);
    for (const exec::Place& input : to.roots()) {
      const exec::Place* output = from.find(input.name);
      if (to.mode(input) != ir::Mode::input || !output) continue;
      const std::vector<exec::Place> sources = from.leaves(*output), targets = to.leaves(input);
      for (size_t leaf = 0; leaf < targets.size(); ++leaf)
        for (uint32_t corner = 0; corner < 3; ++corner)
          to.set_input(job, targets[leaf], corner, from.output(vertex_result, sources.at(leaf), 0));
    }
    return job;
  }

  Numbers vertex_output(const exec::Result& result, const CaseValue& value, uint32_t vertex) {
    const exec::Interface interface(programs_.back().shader());
    Numbers numbers;
    for (const exec::Place& leaf : interface.leaves(*interface.find(carrier_name(value)))) {
      const ir::Value column = interface.output(result, leaf, vertex);
      for (unsigned lane = 0; lane < column.type.lanes(); ++lane)
        numbers.push_back(column.undefined ? NAN : column.as_float(lane));
    }
    return numbers;
  }

  static Numbers pixel_output(const exec::Result& result, ValueShape shape, uint32_t& pixel) {
    const exec::Output* colour = result.output(exec::OutputKind::location);
    Numbers numbers;
    for (unsigned column = 0; column < shape.columns; ++column, ++pixel)
      for (unsigned row = 0; row < shape.rows; ++row)
        numbers.push_back(
            colour && !result.discarded[pixel] ? std::bit_cast<float>(colour->values[pixel][row]) : NAN);
    return numbers;
  }

  /// Khronos allows floats 5%. That is kept for 16 bits, and tightened for 32. A case with no outputs draws
  /// white.
  Fault compare(const Setup& setup, const exec::Result& result, uint32_t row, uint32_t vertex) {
    const bool is_vertex = programs_.back().shader().stage == Stage::vertex;
    const std::vector<CaseValue> white{{"vec4", "the colour", {{1, 1, 1, 1}}}};
    const double tolerance = setup.mediump == MediumpMode::bits32 ? 0.005 : 0.05;
    uint32_t pixel = 0;
    for (const CaseValue& value : test_.outputs.empty() && !is_vertex ? white : test_.outputs) {
      const Numbers actual =
          is_vertex ? vertex_output(result, value, vertex) : pixel_output(result, shape_of(value), pixel);
      for (size_t index = 0; index < actual.size(); ++index) {
        const double expected = value.row(row).at(index);
        if (test_.outputs.empty() && actual[index] > 1) continue;
        if (!(std::fabs(actual[index] - expected) <=
              (shape_of(value).is_float ? tolerance * (std::fabs(expected) + 1) : 0)))
          return fmt::format("in row {}, component {} of {} is {}, not {}", row, index, value.name,
                             actual[index], expected);
      }
    }
    return std::nullopt;
  }

  const KhronosCase& test_;
  std::vector<Program> programs_;
};

/// The names in exceptions.txt, where each reason is followed by the names that it covers, indented.
std::set<std::string> listed_exceptions() {
  const std::string text = read_file(source_path("test/execution/khronos/exceptions.txt"));
  std::set<std::string> names;
  for (size_t at = 0; (at = text.find("\n  gles", at)) != std::string::npos; ++at)
    names.insert(text.substr(at + 3, text.find('\n', at + 1) - at - 3));
  return names;
}

void check_stages(const KhronosCase& test, const std::string& name, std::initializer_list<Stage> stages,
                  bool is_listed, const Report& report) {
  CaseRun run(test, stages);
  const bool is_negative = test.expect == Expect::compile_fail || test.expect == Expect::compile_or_link_fail;
  report.doing("front end");
  if (is_listed) {
    if (run.is_accepted() != is_negative)
      report.fail(name + " is listed as an exception, but is handled rightly");
    return report.count("listed as exceptions");
  }
  if (!is_negative) {
    if (check_setups(usual_setups(), report, [&](const Setup& setup) { return run.check(setup); }))
      run.keep_sources(report);
  } else if (run.is_accepted()) {
    report.fail("accepted, but is invalid");
    run.keep_sources(report);
  } else {
    report.count("rejected as they should be");
  }
}

/// A case with one source counts twice, once for each stage, as it does in the Khronos runner.
void check_cases(bool with_values, size_t quick_count) {
  const std::optional<std::string> folder = shared_path("deqp");
  if (!folder) return;
  std::vector<std::pair<KhronosCase, std::optional<Stage>>> cases;
  std::vector<std::string> names;
  for (const std::string& path : files_under(*folder, {".test"})) {
    std::string prefix = path.substr(folder->size() + 1, path.rfind('.') - folder->size() - 1);
    std::ranges::replace(prefix, '/', '.');
    for (const KhronosCase& test : parse_khronos_file(read_file(path), prefix)) {
      if ((test.expect == Expect::pass || test.expect == Expect::build_successful) != with_values) continue;
      for (const auto stage : test.both.empty()
                                  ? std::vector<std::optional<Stage>>(1)
                                  : std::vector<std::optional<Stage>>{Stage::vertex, Stage::fragment}) {
        cases.emplace_back(test, stage);
        names.push_back(test.name + (!stage ? "" : stage == Stage::vertex ? "_vertex" : "_fragment"));
      }
    }
  }
  const std::set<std::string> listed = listed_exceptions();
  const Tally tally = sweep(names, quick_count, [&](size_t index, const Report& report) {
    const auto& [test, stage] = cases[index];
    const bool is_listed = listed.contains(test.name) || listed.contains(names[index]);
    if (stage)
      check_stages(test, names[index], {*stage}, is_listed, report);
    else
      check_stages(test, names[index], {Stage::vertex, Stage::fragment}, is_listed, report);
  });
  CHECK(tally.failed == 0);
}

}  // namespace

TEST_CASE("valid Khronos cases give their values", "[valid]") { check_cases(true, 400); }

TEST_CASE("invalid Khronos cases are rejected", "[invalid]") { check_cases(false, 10000); }

}  // namespace mezzo::test
