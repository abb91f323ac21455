#include "frontend/translate/translate.h"

#include "frontend/translate/module.h"

namespace mezzo::frontend {
namespace {

MediumpMode mode_of(const ParsedShader& parsed, const Options& options) {
  return parsed.language.has_precision() ? options.mediump : MediumpMode::bits32;
}

PrecisionTable infer_and_warn(const ParsedShader& parsed, const Options& options, Diagnostics& diagnostics) {
  PrecisionTable table = infer_precision(parsed, options);
  if (options.opt_level != OptLevel::none) table.integers = profitable_integer_widths(table);
  if (mode_of(parsed, options) != MediumpMode::bits32) warn_of_hazards(parsed, table, diagnostics);
  return table;
}

}  // namespace

ir::Shader translate(const ParsedShader& parsed, const Options& options, Diagnostics& diagnostics,
                     PrecisionReport* report) {
  const PrecisionTable precision = infer_and_warn(parsed, options, diagnostics);
  if (report) *report = report_precision(parsed, precision);
  ir::Shader shader;
  shader.stage = parsed.language.stage;
  if (!options.folds) shader.folding = ir::Folding::none;
  const Context context{
      parsed, *parsed.tree, options, precision, diagnostics, shader, mode_of(parsed, options)};
  Module(context).translate();
  return shader;
}

InterfacePlan declared_interface(const ParsedShader& parsed, const Options& options) {
  const PrecisionTable precision = infer_precision(parsed, {});
  Diagnostics ignored;
  ir::Shader shader;
  shader.stage = parsed.language.stage;
  return Module({parsed, *parsed.tree, options, precision, ignored, shader, MediumpMode::bits32}).translate();
}

std::string annotated_ast(const ParsedShader& parsed, const Options& options, Diagnostics& diagnostics) {
  const PrecisionTable precision = infer_and_warn(parsed, options, diagnostics);
  return print_ast(parsed, mode_of(parsed, options) == MediumpMode::bits32 ? PrecisionTable{} : precision);
}

}  // namespace mezzo::frontend
