#include "test/frontend/parse/stock.h"

#include <fmt/format.h>
#include <glslang/Include/InfoSink.h>
#include <glslang/MachineIndependent/localintermediate.h>

#include <filesystem>
#include <list>

#include "frontend/ast/parse_facts.h"
#include "frontend/builtins/resources.h"
#include "frontend/parse/language.h"
#include "frontend/stage_names.h"
#include "test/support/files.h"

namespace mezzo::test {
namespace {

using namespace glslang;

class SiblingIncluder : public TShader::Includer {
  IncludeResult* includeLocal(const char* name, const char* includer, size_t depth) override {
    const std::string path = std::filesystem::path(includer).parent_path() / name;
    if (depth > 100 || !std::filesystem::is_regular_file(path)) return nullptr;
    const std::string& text = texts_.emplace_back(read_file(path));
    return new IncludeResult(path, text.data(), text.size(), nullptr);
  }
  void releaseInclude(IncludeResult* result) override { delete result; }

  std::list<std::string> texts_;
};

/// Leaves out the list of extensions, to which stock glslang needs the one for `#include` added.
std::string dump(TIntermediate& tree) {
  TInfoSink sink;
  tree.output(sink, true);
  std::string text = sink.debug.c_str();
  for (size_t at = 0; (at = text.find("Requested GL_GOOGLE_")) != text.npos;)
    text.erase(at, text.find('\n', at) + 1 - at);
  return text;
}

void set_environment(TShader& shader, const frontend::LanguageRules& rules) {
  const SpvVersion& spirv = rules.spirv;
  shader.setAutoMapBindings(true);
  shader.setAutoMapLocations(true);
  if (!spirv.spv) return;
  shader.setEnvInput(EShSourceGlsl, rules.environment.stage, spirv.vulkan ? EShClientVulkan : EShClientOpenGL,
                     100);
  shader.setEnvTarget(EShTargetSpv, EShTargetLanguageVersion(spirv.spv));
  if (!spirv.vulkan) return;
  shader.setEnvClient(EShClientVulkan, EShTargetClientVersion(spirv.vulkan));
  shader.setEnvInputVulkanRulesRelaxed();
}

}  // namespace

Parsed parse_with_mezzo(const std::string& path, const std::string& text, const frontend::Options& options) {
  SourceMap sources{{{path, text}}};
  Diagnostics diagnostics;
  const auto shader = frontend::parse(sources, options, diagnostics);
  Parsed result{shader != nullptr, shader ? dump(*shader->tree) : ""};
  for (const Diagnostic& each : diagnostics.all())
    result.messages += fmt::format("{}:{}:{}: {}\n", sources.files[each.loc.file].name, each.loc.line,
                                   each.loc.column, each.message);
  return result;
}

Parsed parse_with_stock(const std::string& path, const std::string& text, const frontend::Options& options,
                        bool dump_builtins) {
  const frontend::Pool restores_the_pool;
  const Stage stage = options.stage ? *options.stage : frontend::stage_from_path(path).value();
  frontend::LanguageRules rules;
  try {
    rules = frontend::settle_language(text, stage, options);
  } catch (const CompileError&) {
    // Stock glslang must refuse the version too, even under the mildest rules.
    rules = frontend::settle_language("#version 460\n", stage,
                                      {.dialect = options.dialect.value_or(frontend::Dialect::opengl)});
  }

  std::string preamble = "#extension GL_GOOGLE_include_directive : enable\n";
  for (const auto& [name, value] : options.macros)
    preamble += fmt::format("#define {} {}\n", name, value.value());
  TBuiltInResource resources = frontend::builtins::default_resources();
  for (const auto& [name, value] : options.resource_limits)
    frontend::builtins::set_resource_limit(resources, name, value);

  TShader shader(rules.environment.stage);
  const char *source = text.c_str(), *name = path.c_str();
  shader.setStringsWithLengthsAndNames(&source, nullptr, &name, 1);
  shader.setPreamble(preamble.c_str());
  set_environment(shader, rules);
  SiblingIncluder includer;
  // Both parses round constants as they fold them.
  frontend::ParseFacts facts;
  const frontend::ParseRecorder recorder(facts);
  const auto flags =
      EShMessages(EShMsgCascadingErrors | (dump_builtins ? EShMsgBuiltinSymbolTable : EShMsgDefault));
  const bool parsed =
      shader.parse(&resources, rules.environment.version, ENoProfile, false, false, flags, includer);
  if (dump_builtins) return {parsed, shader.getInfoDebugLog(), shader.getInfoLog()};
  TProgram program;
  program.addShader(&shader);
  if (!parsed || !program.link(flags))
    return {false, "", std::string(shader.getInfoLog()) + program.getInfoLog()};
  return {true, dump(*program.getIntermediate(rules.environment.stage)), shader.getInfoLog()};
}

}  // namespace mezzo::test
