// Our reflection of an optimized shader says all that SPIRV-Cross says of glslang's unoptimized module.

#include <algorithm>
#include <catch2/catch.hpp>

#include "cli/run/json_tree.h"
#include "frontend/stage_names.h"
#include "test/execution/harness/sweep.h"
#include "test/judges/stock_glslang.h"
#include "test/support/files.h"
#include "test/support/process.h"

namespace mezzo::test {
namespace {

using cli::Json;

/// Finds what one document says and the other does not.
struct Comparison {
  const Json &theirs, &ours;
  std::string differences;

  static std::string_view text_of(const Json& entry, const char* key) {
    return entry.member(key) ? std::string_view(entry.member(key)->text) : "";
  }

  /// Types are named by ids, which the two choose differently.
  void compare_type(const Json& wanted, const Json& got, const std::string& path) {
    const Json* structure = theirs.member("types") ? theirs.member("types")->member(wanted.text) : nullptr;
    const Json* our_structure = ours.member("types")->member(got.text);
    if (structure && our_structure) return compare(*structure, *our_structure, path);
    // SPIRV-Cross calls these samplerBuffer and accelerationStructureNV.
    const bool is_renamed = got.text.ends_with("textureBuffer") || got.text == "accelerationStructureEXT";
    if (wanted.text != got.text && !is_renamed)
      differences += path + ": " + wanted.text + " against " + got.text + '\n';
  }

  static bool is_comparable(const Json& entry, const Json& field) {
    const auto is_literal = [](const Json& flag) { return flag.integer != 0; };
    // These hold ids, or names made of ids.
    if (field.key == "array")
      return std::ranges::all_of(entry.member("array_size_is_literal")->items, is_literal);
    if (field.key == "name" && (field.text.empty() || field.text[0] == '_')) return false;
    if (field.key == "type" && entry.member("physical_pointer")) return false;
    return field.key != "variable_id" && field.key != "types" && field.text != "???";
  }

  void compare(const Json& wanted, const Json& got, const std::string& path) {
    if (wanted.is(Json::Kind::object)) {
      for (const Json& field : wanted.items) {
        if (!is_comparable(wanted, field)) continue;
        const Json* same = got.member(field.key);
        if (!same)
          differences += path + '.' + field.key + " is missing\n";
        else
          field.key == "type" ? compare_type(field, *same, path)
                              : compare(field, *same, path + '.' + field.key);
      }
    } else if (wanted.items.size() != got.items.size() || wanted.text != got.text ||
               float(wanted.real) != float(got.real)) {
      differences += path + " differs\n";
    } else {
      for (size_t index = 0; index < wanted.items.size(); ++index)
        compare(wanted.items[index], partner(wanted.items[index], got, index),
                path + '.' + std::string(text_of(wanted.items[index], "name")));
    }
  }

  /// Variables are listed in order of use by one, and of declaration by the other.
  static const Json& partner(const Json& wanted, const Json& list, size_t index) {
    if (list.key == "members" || !wanted.member("name")) return list.items[index];
    const auto matches = [&](const Json& entry) {
      if (wanted.member("id")) return entry.member("id")->integer == wanted.member("id")->integer;
      return text_of(entry, "name") == text_of(wanted, "name");
    };
    const auto found = std::ranges::find_if(list.items, matches);
    return found == list.items.end() ? list.items[index] : *found;
  }
};

void compare_with_spirv_cross(const std::string& path, const Report& report) {
  const auto words =
      compile_with_glslang(read_file(path), *frontend::stage_from_path(path), TargetEnv::vulkan1_2, path)
          .words;
  if (words.empty()) return report.count("glslang rejects it");
  const ProcessResult theirs = run_process({"spirv-cross", "-", "--reflect"},
                                           {reinterpret_cast<const char*>(words.data()), 4 * words.size()});
  if (theirs.status != 0) return report.count("SPIRV-Cross rejects it");
  const ProcessResult ours = run_mezzo({"--emit=reflect", "--target-env=vulkan1.2", "-Os", "-o", "-", path});
  if (ours.status != 0) return report.fail(ours.err);
  const Json wanted = cli::parse_json(theirs.out), got = cli::parse_json(ours.out);
  Comparison comparison{wanted, got};
  comparison.compare(wanted, got, "");
  comparison.differences.empty() ? report.count("agree") : report.fail(comparison.differences);
}

void check_folder(const std::string& folder, size_t quick_count) {
  const auto paths = files_under(folder, {stage_extensions.begin(), stage_extensions.end()});
  const Tally tally = sweep(paths, quick_count, [&](size_t index, const Report& report) {
    compare_with_spirv_cross(paths[index], report);
  });
  CHECK(tally.failed == 0);
  CHECK(tally.counts.contains("agree"));
}

TEST_CASE("reflection agrees with SPIRV-Cross") {
  for (const char* folder : {"test/cli/reflect/data", "test/backend/spirv/shaders"})
    check_folder(source_path(folder), 100);
  if (const auto folder = outside_folder("MEZZO_VULKAN_EXAMPLES")) check_folder(*folder, 60);
}

TEST_CASE("reflection reports what was assigned, what is used and what the device needs") {
  const ProcessResult result = run_mezzo(
      {"--emit=reflect", "--mediump=16", "-O0", "-fshader-stage=frag", "-o", "-", "-"}, R"(#version 100
    precision mediump float;
    uniform vec4 tint; uniform highp float scale; uniform sampler2D used, unused;
    varying vec2 uv;
    void main() { gl_FragColor = texture2D(used, uv * scale) * tint; })");
  REQUIRE(result.status == 0);
  const Json document = cli::parse_json(result.out);
  const auto& textures = document.member("textures")->items;
  REQUIRE(textures.size() == 2);
  CHECK(textures[0].member("used")->integer == 1);
  CHECK(textures[1].member("used")->integer == 0);
  CHECK(textures[0].member("binding")->integer != textures[1].member("binding")->integer);
  const Json& block = document.member("ubos")->items[0];
  const auto& members =
      document.member("types")->member(block.member("type")->text)->member("members")->items;
  CHECK(block.member("block_size")->integer == 20);
  CHECK(members[0].member("type")->text == "vec4");
  CHECK(members[0].member("mediump"));
  CHECK(members[1].member("offset")->integer == 16);
  CHECK(document.member("inputs")->items[0].member("location")->integer == 0);
  CHECK(document.member("device_features")->items.at(0).text == "shaderFloat16");
}

}  // namespace
}  // namespace mezzo::test
