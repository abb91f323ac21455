#include "frontend/parse/reading.h"

#include <fmt/format.h>

#include "frontend/ast/parse_facts.h"
#include "frontend/builtins/resources.h"
#include "frontend/parse/limits.h"
#include "frontend/parse/link.h"
#include "frontend/parse/source_text.h"
#include "frontend/stage_names.h"

namespace mezzo::frontend {
namespace {

std::optional<TBuiltInResource> changed_resources(const Options& options) {
  if (options.resource_limits.empty()) return std::nullopt;
  TBuiltInResource resources = builtins::default_resources();
  for (const auto& [name, value] : options.resource_limits)
    if (!builtins::set_resource_limit(resources, name, value))
      throw CompileError({}, fmt::format("there is no resource limit named '{}'", name));
  return resources;
}

/// Of several options for one macro, the last holds.
std::string macro_directives(const Options& options) {
  std::string text;
  for (const auto& [name, value] : options.macros) {
    text += fmt::format("#undef {}\n", name.substr(0, name.find('(')));
    if (value) text += fmt::format("#define {} {}\n", name, *value);
  }
  return text;
}

std::shared_ptr<glslang::TIntermediate> empty_tree(const LanguageRules& rules, const Options& options) {
  const builtins::Environment& environment = rules.environment;
  auto tree = std::make_shared<LinkableTree>(environment.stage, environment.version, environment.profile());
  tree->setSource(glslang::EShSourceGlsl);
  tree->setEntryPointName("main");
  tree->setSpv(rules.spirv);
  tree->setAutoMapBindings(true);
  tree->setAutoMapLocations(true);
  if (rules.spirv.vulkan) tree->setOriginUpperLeft();
  if (options.hlsl_offsets) tree->setHlslOffsets();
  if (options.combine_image_samplers)
    tree->setTextureSamplerTransformMode(EShTexSampTransUpgradeTextureRemoveSampler);
  return tree;
}

void read_within_limits(Reading& reading, const std::function<void(Reading&)>& read) {
  Budget budget{limits::tree_bytes};
  try {
    const BudgetScope metered(budget);
    read(reading);
  } catch (const BudgetSpent& spent) {
    const SourceLoc at = locate(reading.context.getCurrentLoc());
    reading.messages.fail(
        at, spent.budget == &budget
                ? fmt::format("the syntax tree passes the memory limit of {} MiB", limits::tree_bytes >> 20)
                : fmt::format("macro expansion passes the limit on its depth or size ({} MiB)",
                              limits::expansion_bytes >> 20));
  }
  reading.context.drain_log(locate(reading.context.last_token));
}

}  // namespace

Pool::Pool() {
  [[maybe_unused]] static const bool is_ready = glslang::InitializeProcess();
  outer_ = &glslang::GetThreadPoolAllocator();
  pool_ = std::make_unique<glslang::TPoolAllocator>(1 << 15);
  glslang::SetThreadPoolAllocator(pool_.get());
}

Pool::~Pool() { glslang::SetThreadPoolAllocator(outer_); }

ParsedShader::ParsedShader() = default;
ParsedShader::~ParsedShader() = default;

Reading::Reading(ParsedShader& result, SourceMap& sources, const Options& options, const LanguageRules& rules,
                 Messages& messages)
    : shader(result),
      messages(messages),
      sources(sources),
      options(options),
      version_is_misplaced(rules.version_is_misplaced),
      resources_(changed_resources(options)),
      includes_(sources, options),
      macros_(macro_directives(options)),
      table(rules.environment, resources_ ? &*resources_ : nullptr),
      context(table, *result.tree, rules, log_, messages, includes_),
      preprocessor(context, sources, includes_, messages) {
  context.setLimits(resources_ ? *resources_ : builtins::default_resources());
  context.setPpContext(&preprocessor);
}

glslang::TInputScanner& Reading::open_input(std::string_view ending) {
  const std::string main_label = file_label(0), macros_label = file_label(uint16_t(sources.files.size()));
  if (!macros_.empty()) sources.files.push_back({"<command line>", macros_});
  macros_ += '\n';  // glslang's scanner misreads an empty first text.
  const std::string& text = sources.files[0].text;
  preprocessor.predefine_for(macros_);
  preprocessor.predefine_for(text);
  texts_ = {macros_.data(), text.data(), ending.data()};
  lengths_ = {macros_.size(), text.size(), ending.size()};
  const char* const names[] = {macros_label.c_str(), main_label.c_str(), main_label.c_str()};
  input_.emplace(3, texts_.data(), lengths_.data(), names, /*before the main file*/ 1, /*after it*/ 1);
  context.setScanner(&*input_);
  return *input_;
}

std::unique_ptr<ParsedShader> read_shader(SourceMap& sources, const Options& options,
                                          Diagnostics& diagnostics, bool needs_stage,
                                          const std::function<void(Reading&)>& read) try {
  prepare_text(sources, 0);
  std::optional<Stage> stage = options.stage ? options.stage : stage_from_path(sources.files[0].name);
  for (;;) {
    sources.files.resize(1);
    const LanguageRules rules =
        settle_language(sources.files[0].text, stage.value_or(Stage::vertex), options);
    auto shader = std::make_unique<ParsedShader>();
    shader->language = rules.language;
    shader->tree = empty_tree(rules, options);
    Messages messages;
    Reading reading(*shader, sources, options, rules, messages);
    if (!options.stage) reading.context.assumed_stage = rules.language.stage;
    read_within_limits(reading, read);

    if (!options.stage && reading.context.pragma_stage) {
      stage = reading.context.pragma_stage;
      if (stage != rules.language.stage) continue;
    }
    const bool stopped_before_code = messages.stopped() && reading.context.last_token.line == 0;
    if (!stage && needs_stage && !stopped_before_code)
      throw CompileError(
          {1, 1, 0},
          "cannot tell the shader stage; use an extension such as .vert or .frag, -fshader-stage= or "
          "#pragma shader_stage");
    messages.report(diagnostics);
    return messages.has_errors() ? nullptr : std::move(shader);
  }
} catch (const CompileError& error) {
  diagnostics.error(error.loc, error.what());
  return nullptr;
}

}  // namespace mezzo::frontend
