// Whole collections of shaders: each module passes spirv-val in every mode, reads back from its text, and has
// the interface that glslang gives it.

#include <algorithm>
#include <catch2/catch.hpp>

#include "frontend/stage_names.h"
#include "test/backend/spirv/compiled.h"
#include "test/backend/spirv/interface.h"
#include "test/execution/harness/sweep.h"
#include "test/judges/spirv_tools.h"
#include "test/judges/stock_glslang.h"
#include "test/support/files.h"
#include "test/support/process.h"

namespace mezzo::test {
namespace {

const std::string environments[] = {"vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3", "opengl"};

std::string flags_for(TargetEnv env) { return "--target-env=" + environments[size_t(env)]; }

/// The extensions that docs/language.md lists as refused.
bool uses_refused_extension(const std::string& text) {
  return std::ranges::any_of(std::array{"GL_NV_", "GL_NVX_", "GL_AMD_", "GL_ARM_", "GL_EXT_spirv_intrinsics"},
                             [&](const char* name) { return text.contains(name); });
}

/// Among glslang's tests, those whose interface we deliberately spell otherwise.
constexpr std::string_view known_differences[] = {
    "8bitstorage-ubo.vert",       // A `readonly` uniform block keeps its NonWritable.
    "spv.ext.RayGenShader.rgen",  // glslang drops `shadercallcoherent` outside the Vulkan memory model.
    "spv.layoutNested.vert",      // glslang gives an output the strides of a block that shares its struct.
    // A default of type double is written as a float literal, which glslang does not round.
    "spv.specConstant.vert", "spv.specConstantComposite.vert", "spv.specConstantOperations.vert"};

/// glslang assigns no binding to an unused resource that declares none, and then writes 0. Ours gets a free
/// one.
void excuse_unassigned_bindings(InterfaceText& got, InterfaceText& wanted) {
  for (const std::string& line : got.unused_lines) {
    const size_t start = line.rfind(" Binding ");
    if (start == line.npos || wanted.unused_lines.contains(line)) continue;
    const std::string unassigned =
        line.substr(0, start) + " Binding 0" + line.substr(line.find(" DescriptorSet", start));
    if (!wanted.unused_lines.contains(unassigned)) continue;
    got.lines.erase(got.lines.find(line));
    got.lines.insert(unassigned);
  }
}

void compare_interfaces(const Words& ours, const Words& stock, const Report& report) {
  InterfaceText got{ModuleView(ours)}, wanted{ModuleView(stock)};
  excuse_unassigned_bindings(got, wanted);
  std::string difference;
  const auto list_missing = [&](const auto& lines, const auto& from, const char* label) {
    for (const std::string& line : lines)
      if (from.count(line) < lines.count(line)) difference += label + line;
  };
  list_missing(wanted.lines, got.lines, "\n  only glslang: ");
  list_missing(got.lines, wanted.lines, "\n  only mezzo:   ");
  list_missing(wanted.used_built_ins, got.declared_built_ins, "\n  only glslang: ");
  list_missing(got.used_built_ins, wanted.declared_built_ins, "\n  only mezzo:   ");
  difference.empty() ? report.count("interfaces equal to glslang's")
                     : report.fail("the interface differs" + difference);
}

struct Shader {
  std::string path, text;
  const Report& report;

  /// Empty after a failure.
  Words valid_module(const std::string& flags) const {
    report.doing(flags);
    const Compiled compiled(path, text, flags);
    const Words& words = compiled.program.words;
    const std::string errors =
        words.empty() ? compiled.messages : validation_errors(words, compiled.env, text.contains("scalar"));
    errors.empty() ? report.count("valid modules") : report.fail(errors);
    return errors.empty() ? words : Words();
  }

  void check(TargetEnv env, const Words& stock) const {
    const std::string flags = flags_for(env);
    if (const Compiled first(path, text, flags); first.error_is_located && uses_refused_extension(text))
      return report.count("refused for a vendor extension");
    const Words ours = valid_module(flags);
    if (ours.empty()) return;
    const bool may_differ =
        std::ranges::any_of(known_differences, [&](auto name) { return path.ends_with(name); });
    if (!stock.empty() && !may_differ) compare_interfaces(ours, stock, report);
    for (const char* more :
         {" --mediump=16", " --mediump=32 -Os", " --mediump=16 -O0 -g", " --mediump=16 -Os"})
      if (valid_module(flags + more).empty()) return;
    if (env != TargetEnv::opengl) valid_module(flags_for(TargetEnv::vulkan1_3));

    report.doing("reading the text back");
    const Compiled debug(path, text, flags + " -g");
    const Words again = assemble_spirv(debug.text(), env);
    if (again.size() != debug.program.words.size() || !validation_errors(again, env, true).empty())
      report.fail("the text is another module");
  }

  /// In the oldest environment where glslang makes a valid module of it. False if there is none.
  bool check_beside_glslang(std::initializer_list<TargetEnv> candidates) const {
    for (const TargetEnv env : candidates) {
      const Words stock = compile_with_glslang(text, *frontend::stage_from_path(path), env, path).words;
      if (stock.empty() || !validation_errors(stock, env, text.contains("scalar")).empty()) continue;
      check(env, stock);
      return true;
    }
    return false;
  }
};

constexpr std::initializer_list<TargetEnv> vulkan = {TargetEnv::vulkan1_0, TargetEnv::vulkan1_1,
                                                     TargetEnv::vulkan1_2};

void check_folder(const std::string& folder, std::string_view name_part, size_t quick_count,
                  const std::function<void(const Shader&)>& check) {
  std::vector<std::string> paths = files_under(folder, {stage_extensions.begin(), stage_extensions.end()});
  std::erase_if(paths, [&](const std::string& path) {
    return !path.contains(name_part) || !frontend::stage_from_path(path);
  });
  REQUIRE(!paths.empty());
  const Tally tally = sweep(paths, quick_count, [&](size_t index, const Report& report) {
    check({paths[index], read_file(paths[index]), report});
  });
  CHECK(tally.failed == 0);
}

void check_if_glslang_accepts(const Shader& shader) {
  if (!shader.check_beside_glslang(vulkan)) shader.report.count("glslang makes no valid module");
}

void check_always(const Shader& shader) {
  if (!shader.check_beside_glslang(vulkan)) shader.check(TargetEnv::vulkan1_0, {});
}

}  // namespace

TEST_CASE("the checkout's shaders give valid modules", "[features]") {
  check_folder(source_path("test/execution/corpus/shaders"), "", 100, check_always);
  check_folder(source_path("test/backend/spirv/shaders"), "", 100, check_always);
}

TEST_CASE("the corpus gives valid modules", "[corpus]") {
  if (const auto folder = shared_path("corpus")) check_folder(*folder, "", 40, check_always);
}

TEST_CASE("the desktop corpus gives valid OpenGL modules", "[opengl]") {
  const auto folder = shared_path("corpus/desktop");
  if (folder)
    check_folder(*folder, "", 20, [](const Shader& shader) { shader.check(TargetEnv::opengl, {}); });
}

TEST_CASE("the Vulkan examples give valid modules", "[examples]") {
  if (const auto folder = outside_folder("MEZZO_VULKAN_EXAMPLES"))
    check_folder(*folder, "", 40, check_if_glslang_accepts);
}

TEST_CASE("glslang's tests give valid modules", "[glslang]") {
  if (const auto folder = outside_folder("MEZZO_GLSLANG_TESTS"))
    check_folder(*folder, "/spv.", 40, check_if_glslang_accepts);
}

}  // namespace mezzo::test
