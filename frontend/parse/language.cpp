#include "frontend/parse/language.h"

#include <fmt/format.h>
#include <glslang/Include/Common.h>
#include <glslang/MachineIndependent/Scan.h>

namespace mezzo::frontend {
namespace {

using builtins::Client;

constexpr std::array<EShLanguage, stage_extensions.size()> glslang_stages = {
    EShLangVertex,  EShLangTessControl, EShLangTessEvaluation, EShLangGeometry, EShLangFragment,
    EShLangCompute, EShLangTask,        EShLangMesh,           EShLangRayGen,   EShLangIntersect,
    EShLangAnyHit,  EShLangClosestHit,  EShLangMiss,           EShLangCallable};

struct VersionLine {
  LanguageVersion version;  ///< The number is 0 when there is no such line.
  SourceLoc loc = {1, 1, 0};
  bool follows_anything = false;  ///< Even a comment or an empty line.
  bool follows_tokens = false;
};

VersionLine find_version_line(std::string_view text) {
  const char* start = text.data();
  size_t length = text.size();
  glslang::TInputScanner scanner(1, &start, &length);
  VersionLine line;
  EProfile profile = ENoProfile;
  line.follows_anything = scanner.scanVersion(line.version.number, profile, line.follows_tokens);
  if (profile == EEsProfile) line.version.profile = Profile::es;
  if (profile == ECoreProfile) line.version.profile = Profile::core;
  if (profile == ECompatibilityProfile) line.version.profile = Profile::compatibility;
  // The scanner has read one character past the directive, which may be the end of its line.
  const glslang::TSourceLoc end = scanner.getSourceLoc();
  if (line.version.number) line.loc.line = std::max(1, end.line - (end.column == 0));
  return line;
}

/// With no `#version` line a shader is ES 1.00 or desktop 1.10, and only the first has precision qualifiers.
int unstated_version(std::string_view text) {
  for (const std::string_view qualifier : {"lowp", "mediump", "highp"})
    if (text.contains(qualifier)) return 100;
  return 110;
}

LanguageVersion with_profile(LanguageVersion version, SourceLoc loc) {
  const auto [number, profile] = version;
  const auto refuse = [&](std::string_view why) {
    throw CompileError(loc, fmt::format("#version {} {}", version.number, why));
  };
  const bool is_es = builtins::is_es_version(number);
  if (!std::ranges::contains(builtins::known_versions, number)) refuse("is not a version of GLSL");
  if (number < 150 && profile != Profile::none) refuse("takes no profile");
  if (is_es && number > 100 && profile != Profile::es) refuse("needs the profile 'es'");
  if (!is_es && profile == Profile::es) refuse("has no profile 'es'; versions 300, 310 and 320 do");
  if (is_es) return {number, Profile::es};
  return {number, number >= 150 && profile == Profile::none ? Profile::core : profile};
}

void require_version(builtins::FirstVersions first, int version, std::string_view what, SourceLoc loc) {
  if (first.include(version)) return;
  const std::string or_es = first.es == first.never ? "" : fmt::format(", or {} es or later", first.es);
  throw CompileError(loc, fmt::format("{} needs #version {} or later{}", what, first.desktop, or_es));
}

Client choose_client(const builtins::Environment& environment, const Options& options, SourceLoc loc) {
  const auto allows = [&](Client client) {
    return first_versions(client).include(environment.version) && !environment.compatibility;
  };
  if (options.dialect == Dialect::vulkan) {
    require_version(first_versions(Client::vulkan), environment.version, "the Vulkan dialect", loc);
    if (environment.compatibility) throw CompileError(loc, "the Vulkan dialect has no compatibility profile");
    return Client::vulkan;
  }
  if (options.target_env == TargetEnv::opengl)
    return allows(Client::opengl_spirv) ? Client::opengl_spirv : Client::opengl;
  return !options.dialect && allows(Client::vulkan) ? Client::vulkan : Client::opengl;
}

glslang::SpvVersion spirv_rules(const builtins::Environment& environment, const Options& options) {
  glslang::SpvVersion rules = environment.spirv();
  if (rules.spv) rules.spv = options.effective_spirv_version();
  if (rules.vulkan && options.target_env != TargetEnv::opengl) rules.vulkan += int(options.target_env) << 12;
  return rules;
}

}  // namespace

LanguageRules settle_language(std::string_view text, Stage stage, const Options& options) {
  VersionLine line = find_version_line(text);
  const bool is_stated = line.version.number != 0;
  if (!is_stated) line = {{unstated_version(text)}};
  const LanguageVersion version = with_profile(options.version.value_or(line.version), line.loc);
  if (version.profile == Profile::es && version.number >= 300 && line.follows_anything)
    throw CompileError(line.loc, "in GLSL ES, #version must be on the first line, before any comment");

  builtins::Environment environment{version.number, version.profile == Profile::compatibility};
  environment.stage = glslang_stages[size_t(stage)];
  require_version(builtins::first_versions(environment.stage), version.number,
                  fmt::format("a .{} shader", stage_extension(stage)), line.loc);
  environment.client = choose_client(environment, options, line.loc);
  const Dialect dialect = environment.client == Client::vulkan ? Dialect::vulkan : Dialect::opengl;
  return {{stage, dialect, version},
          environment,
          spirv_rules(environment, options),
          line.follows_tokens || (!is_stated && !options.version)};
}

}  // namespace mezzo::frontend
