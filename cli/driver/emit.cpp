#include "cli/driver/emit.h"

#include <algorithm>

#include "cli/driver/emit_spirv.h"
#include "frontend/translate/translate.h"
#include "ir/text.h"
#include "passes/pipeline.h"

namespace mezzo::cli {
namespace {

std::string emit_ast(Compilation& compilation) {
  return frontend::annotated_ast(*compilation.parse(), compilation.source_options(MediumpMode::bits16),
                                 compilation.diagnostics);
}

std::string emit_ir(Compilation& compilation) {
  const Settings& settings = compilation.settings;
  ir::Shader shader = compilation.translate(MediumpMode::bits16);
  if (!settings.specializations.empty()) passes::specialize(shader, settings.specializations);
  passes::optimize(shader, {.level = settings.source.opt_level});
  return ir::print(shader, {.locations = settings.debug_info});
}

std::string emit_preprocessed(Compilation& compilation) { return compilation.preprocess(); }

constexpr EmitKind kinds[] = {
    {"spirv", ".spv", true, emit_spirv},
    {"spirv-asm", ".spvasm", false, emit_spirv_assembly},
    {"ir", ".ir", false, emit_ir},
    {"ast", ".ast", false, emit_ast},
    {"preprocessed", ".i", false, emit_preprocessed},
};

}  // namespace

std::span<const EmitKind> emit_kinds() { return kinds; }

const EmitKind& emit_kind(std::string_view name) {
  const EmitKind* kind = std::ranges::find(kinds, name, &EmitKind::name);
  if (kind == std::end(kinds)) throw std::invalid_argument("no kind of output is named " + std::string(name));
  return *kind;
}

std::optional<std::string> emit(const EmitKind& kind, Compilation& compilation) {
  std::string output;
  const bool succeeded = compilation.run([&] {
    output = kind.produce(compilation);
    compilation.log.record("output");
  });
  return succeeded ? std::optional(std::move(output)) : std::nullopt;
}

}  // namespace mezzo::cli
