#include "cli/arguments/settings_options.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/inspect/dump_options.h"
#include "frontend/builtins/resources.h"
#include "frontend/stage_names.h"

namespace mezzo::cli {
namespace {

using frontend::ResourceClass;
using Text = const std::string&;

Stage parse_stage(std::string_view name) {
  if (const auto stage = frontend::stage_from_name(name)) return *stage;
  return Stage(parse_choice(name, {stage_extensions.begin(), stage_extensions.end()}));
}

/// `450core`, `310es` or `330`.
frontend::LanguageVersion parse_version(std::string_view text) {
  const size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const int number = int(parse_integer(text.substr(0, digits), 100, 460));
  const auto profile =
      frontend::Profile(parse_choice(text.substr(digits), {"", "core", "compatibility", "es"}));
  return {number, number == 100 && profile == frontend::Profile::es ? frontend::Profile::none : profile};
}

TargetEnv parse_target_env(std::string_view text) {
  if (text == "vulkan") return TargetEnv::vulkan1_0;
  if (text == "opengl4.5") return TargetEnv::opengl;
  return TargetEnv(parse_choice(text, {"vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3", "opengl"}));
}

uint32_t parse_spirv_version(std::string_view text) {
  return 0x10000 +
         (parse_choice(text, {"spv1.0", "spv1.1", "spv1.2", "spv1.3", "spv1.4", "spv1.5", "spv1.6"}) << 8);
}

/// As for glslc, a macro without `=` is defined as empty.
frontend::Macro parse_definition(std::string_view text) {
  const size_t equals = std::min(text.find('='), text.size());
  if (equals == 0 || text.find_first_of("\r\n") != text.npos)
    throw UsageError("expected NAME or NAME=VALUE, on one line");
  return {std::string(text.substr(0, equals)), std::string(text.substr(std::min(equals + 1, text.size())))};
}

passes::Specialization parse_specialization(Text text) {
  const size_t equals = text.find('=');
  if (equals == text.npos) throw UsageError("expected ID=VALUE");
  return {uint32_t(parse_integer(text.substr(0, equals), 0, UINT32_MAX)), text.substr(equals + 1)};
}

void add_limits(frontend::Options& options, std::string_view text) {
  const std::vector<std::string> words = split_words(text);
  const auto known = frontend::builtins::default_resource_limits();
  for (size_t at = 0; at < words.size(); at += 2) {
    if (std::ranges::none_of(known, [&](const auto& limit) { return limit.first == words[at]; }))
      throw UsageError(fmt::format("'{}' is not a limit; --show-limits lists them", words[at]));
    if (at + 1 == words.size()) throw UsageError(fmt::format("'{}' needs a value", words[at]));
    const int lowest = words[at].starts_with("Min") ? INT32_MIN : 0;
    options.resource_limits.push_back({words[at], int(parse_integer(words[at + 1], lowest, INT32_MAX))});
  }
}

Option binding_base(std::string_view name, std::string_view help, frontend::Options& options,
                    ResourceClass kind) {
  return {name, "[STAGE] N", help, [&options, kind](Text text) {
            const size_t space = text.find(' ');
            const auto base = uint32_t(parse_integer(text.substr(space + 1), 0, UINT16_MAX - 1));
            for (size_t stage = 0; stage < stage_extensions.size(); ++stage)
              if (space == text.npos || Stage(stage) == parse_stage(text.substr(0, space)))
                options.binding_bases[stage][size_t(kind)] = base;
          }};
}

Option flag(std::string_view name, std::string_view help, bool& value) {
  return {name, "", help, [&value](Text) { value = true; }};
}

[[noreturn]] void refuse_hlsl(Text) { throw UsageError("HLSL is not supported; mezzo compiles GLSL"); }

void add_source_options(std::vector<Option>& options, frontend::Options& source) {
  options.insert(
      options.end(),
      {
          {"-I", "FOLDER", "search FOLDER for #include files",
           [&](Text text) { source.include_folders.push_back(text); }},
          {"-D", "NAME[=VALUE]", "define a macro",
           [&](Text text) { source.macros.push_back(parse_definition(text)); }},
          {"-U", "NAME", "undefine a macro",
           [&](Text text) { source.macros.push_back({parse_definition(text).name}); }},
          {"-fshader-stage", "STAGE", "the stage of the files that follow: vert, frag, comp ...",
           [&](Text text) { source.stage = parse_stage(text); }},
          {"-std", "VERSION", "override #version: 450core, 310es ...",
           [&](Text text) { source.version = parse_version(text); }},
          {"--dialect", "vulkan|opengl", "source rules; default: vulkan from ES 3.10 and desktop 1.40",
           [&](Text text) { source.dialect = frontend::Dialect(parse_choice(text, {"vulkan", "opengl"})); }},
          {"--target-env", "ENV", "vulkan1.0 (default) to vulkan1.3, or opengl",
           [&](Text text) { source.target_env = parse_target_env(text); }},
          {"--target-spv", "VERSION", "spv1.0 to spv1.6; default: the newest that the environment has",
           [&](Text text) { source.spirv_version = parse_spirv_version(text); }},
          {"-O", "", "optimize for speed (default)", [&](Text) { source.opt_level = OptLevel::speed; }},
          {"-Os", "", "optimize for size", [&](Text) { source.opt_level = OptLevel::size; }},
          {"-O0", "", "do not optimize; lower all that may be lowered",
           [&](Text) { source.opt_level = OptLevel::none; }},
      });
}

void add_glslc_options(std::vector<Option>& options, frontend::Options& source) {
  options.insert(
      options.end(),
      {
          {"-flimit", "'NAME N ...'", "set resource limits", [&](Text text) { add_limits(source, text); }},
          {"-flimit-file", "FILE", "set resource limits from a file",
           [&](Text path) { add_limits(source, read_option_file(path)); }},
          binding_base("-fubo-binding-base", "first binding of uniform blocks", source,
                       ResourceClass::uniform_block),
          binding_base("-fcbuffer-binding-base", "", source, ResourceClass::uniform_block),
          binding_base("-fssbo-binding-base", "first binding of storage blocks", source,
                       ResourceClass::storage_block),
          binding_base("-ftexture-binding-base", "first binding of textures", source, ResourceClass::texture),
          binding_base("-fsampler-binding-base", "first binding of samplers", source, ResourceClass::sampler),
          binding_base("-fimage-binding-base", "first binding of images", source, ResourceClass::image),
          {"-fauto-bind-uniforms", "", "assign missing bindings (always on)", [](Text) {}},
          {"-fpreserve-bindings", "", "keep unused resources in SPIR-V (always on)", [](Text) {}},
          {"-fauto-map-locations", "", "assign missing locations (always on)", [](Text) {}},
          flag("-fauto-combined-image-sampler", "make textures combined image samplers",
               source.combine_image_samplers),
          flag("-fhlsl-offsets", "pack block members by HLSL's rules", source.hlsl_offsets),
          flag("-finvert-y", "negate the y of gl_Position", source.invert_y),
          flag("-fnan-clamp", "min, max and clamp prefer operands that are not NaN", source.nan_clamp),
          {"-x", "LANGUAGE", "",
           [](Text text) { parse_choice(text, {"glsl", "hlsl"}) ? refuse_hlsl(text) : void(); }},
          {"-fentry-point", "NAME", "", [](Text text) { parse_choice(text, {"main"}); }},
          {"-fuav-binding-base", "[STAGE] N", "", [](Text) {}},  // No GLSL resource is of this class.
      });
  for (const char* name : {"-fhlsl-16bit-types", "-fhlsl_functionality1", "-fhlsl-functionality1",
                           "-fhlsl-iomap", "-fresource-set-binding"})
    options.push_back({name, "", "", refuse_hlsl});
}

void set_warning(Settings& settings, Text text) {
  if (text == "error" || text == "no-error")
    settings.warnings_are_errors = text == "error";
  else if (text.starts_with("no-"))
    settings.disabled_warnings.push_back(text.substr(3));
  else
    std::erase(settings.disabled_warnings, text);
}

}  // namespace

void add_settings_options(std::vector<Option>& options, Settings& settings) {
  add_source_options(options, settings.source);
  options.insert(
      options.end(),
      {
          {"--mediump", "16|relaxed|32", "what mediump means; default: relaxed for SPIR-V, else 16",
           [&](Text text) { settings.mediump = MediumpMode(parse_choice(text, {"16", "relaxed", "32"})); }},
          flag("--as-declared", "lower even constants, shifts and counters that 16 bits cannot hold",
               settings.source.as_declared),
          {"--target", "gfx1030", "the GPU", [](Text text) { parse_choice(text, {"gfx1030"}); }},
          {"--wave", "64|32", "lanes in a wave",
           [&](Text text) { settings.wave_size = 64 >> parse_choice(text, {"64", "32"}); }},
          flag("--half-varyings", "pass mediump varyings in 16 bits; both stages must agree",
               settings.half_varyings),
          {"--instanced", "LOCATION", "fetch this vertex input by instance, not by vertex",
           [&](Text text) { settings.instanced_attributes |= 1u << parse_integer(text, 0, 31); }},
          {"--max-vgprs", "N", "spill to stay within N vector registers",
           [&](Text text) { settings.max_vgprs = parse_integer(text, 1, 256); }},
          {"--max-sgprs", "N", "spill to stay within N scalar registers",
           [&](Text text) { settings.max_sgprs = parse_integer(text, 1, 106); }},
          {"--spec", "ID=VALUE", "set a specialization constant",
           [&](Text text) { settings.specializations.push_back(parse_specialization(text)); }},
          flag("-g", "keep names and source lines", settings.debug_info),
          flag("-w", "show no warnings", settings.no_warnings),
          {"-W", "error|no-NAME", "treat warnings as errors, or switch one off",
           [&](Text text) { set_warning(settings, text); }},
          {"--symbol", "NAME", "start the names in a C header with NAME; default: the file's name",
           [&](Text text) { settings.c_symbol = text; }},
      });
  add_dump_options(options, settings);
  add_glslc_options(options, settings.source);
}

}  // namespace mezzo::cli
