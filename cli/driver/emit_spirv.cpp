#include "cli/driver/emit_spirv.h"

#include <fmt/format.h>

#include "backend/spirv/compile.h"
#include "backend/spirv/disassemble.h"
#include "backend/spirv/needs.h"

namespace mezzo::cli {

std::string word_list(const std::vector<uint32_t>& words) {
  std::string text;
  for (size_t i = 0; i < words.size(); ++i)
    text += fmt::format("{}{:#010x}", i == 0 ? "" : i % 4 ? "," : ",\n", words[i]);
  return text;
}

std::string feature_summary(const SpirvProgram& program) {
  std::string names;
  for (const std::string_view name : spirv::find_needs(program.shader, program.words).device_features)
    names.append(" ").append(name);
  return "Device features:" + (names.empty() ? " none" : names);
}

SpirvProgram spirv_program(Compilation& compilation) {
  const Settings& settings = compilation.settings;
  ir::Shader shader = compilation.translate(MediumpMode::relaxed);
  if (!settings.specializations.empty()) passes::specialize(shader, settings.specializations);
  spirv::Options options;
  options.env = settings.source.target_env;
  options.version = settings.source.effective_spirv_version();
  options.level = settings.source.opt_level;
  options.debug_sources = settings.debug_info ? &compilation.sources : nullptr;
  options.source_version = compilation.language.version.number;
  options.source_is_es = compilation.language.is_es();
  options.warnings = compilation.pipeline_options().warnings;
  options.nan_clamp = settings.source.nan_clamp;
  std::vector<uint32_t> words = spirv::compile(shader, options);
  return {std::move(shader), std::move(words)};
}

std::string emit_spirv(Compilation& compilation) {
  const std::vector<uint32_t> words = compile_to_spirv(compilation);
  switch (compilation.settings.word_format) {
    case WordFormat::c: return '{' + word_list(words) + "}\n";
    case WordFormat::numbers: return word_list(words) + '\n';
    case WordFormat::binary: break;
  }
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof words[0]};
}

std::string emit_spirv_assembly(Compilation& compilation) {
  const SpirvProgram program = spirv_program(compilation);
  return spirv::disassemble(program.words, feature_summary(program));
}

}  // namespace mezzo::cli
