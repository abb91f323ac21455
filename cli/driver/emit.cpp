#include "cli/driver/emit.h"
#include "cli/driver/emit_isa.h"

#include <algorithm>

#include "cli/driver/emit_spirv.h"
#include "cli/inspect/dot.h"
#include "cli/inspect/html_report.h"
#include "cli/reflect/c_header.h"
#include "cli/reflect/reflection.h"
#include "frontend/translate/translate.h"
#include "ir/text.h"
#include "passes/pipeline.h"

namespace mezzo::cli {
namespace {

std::string emit_ast(Compilation& compilation) {
  return frontend::annotated_ast(*compilation.parse(), compilation.source_options(MediumpMode::bits16),
                                 compilation.diagnostics);
}

ir::Shader optimized_ir(Compilation& compilation) {
  const Settings& settings = compilation.settings;
  if (settings.passes_on_ir) return compilation.read_ir(ir::Origins::stated);
  ir::Shader shader = compilation.translate(MediumpMode::bits16);
  if (!settings.specializations.empty()) passes::specialize(shader, settings.specializations);
  passes::optimize(shader, compilation.pipeline_options());
  return shader;
}

std::string emit_ir(Compilation& compilation) {
  const bool locations = compilation.settings.debug_info || compilation.settings.passes_on_ir;
  return compilation.present(list_ir(optimized_ir(compilation), locations, compilation.colours_output()));
}

std::string emit_dot(Compilation& compilation) { return control_flow_graph(optimized_ir(compilation)); }

std::string emit_preprocessed(Compilation& compilation) { return compilation.preprocess(); }

constexpr EmitKind kinds[] = {
    {"isa", ".s", false, emit_isa},
    {"elf", ".o", true, emit_elf},
    {"spirv", ".spv", true, emit_spirv},
    {"spirv-asm", ".spvasm", false, emit_spirv_assembly},
    {"c", ".h", false, emit_c_header},
    {"reflect", ".json", false, emit_reflection},
    {"ir", ".ir", false, emit_ir},
    {"ast", ".ast", false, emit_ast},
    {"dot", ".dot", false, emit_dot},
    {"html", ".html", false, html_report},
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
