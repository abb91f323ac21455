#include "cli/driver/compilation.h"

#include <unistd.h>

#include <algorithm>

#include "cli/driver/program.h"
#include "cli/io/diagnostic_text.h"
#include "frontend/parse/limits.h"
#include "frontend/read_file.h"
#include "frontend/translate/translate.h"
#include "passes/registry.h"

namespace mezzo::cli {
namespace {

/// Ends the steps of a compilation whose errors are already among its diagnostics.
struct Stopped {};

Diagnostics with_warning_options(const Diagnostics& diagnostics, const Settings& settings) {
  Diagnostics kept;
  bool is_shown = !settings.no_warnings;
  for (const auto& [severity, loc, message, name] : diagnostics.all()) {
    if (severity != Severity::note)
      is_shown = severity == Severity::error ||
                 (!settings.no_warnings && !std::ranges::contains(settings.disabled_warnings, name));
    if (!is_shown) continue;
    if (severity == Severity::note)
      kept.note(loc, message);
    else if (severity == Severity::error)
      kept.error(loc, message);
    else if (settings.warnings_are_errors)
      kept.error(loc, message + " [-Werror,-W" + std::string(name) + ']');
    else
      kept.warning(loc, name, message);
  }
  return kept;
}

}  // namespace

Compilation::Compilation(std::string name, std::string text, const Settings& settings)
    : settings(settings), log(settings) {
  sources.files.push_back({std::move(name), std::move(text)});
}

Compilation Compilation::from_file(const std::string& path, const Settings& settings) {
  return {path == "-" ? "<stdin>" : path, frontend::read_file(path, frontend::limits::file_bytes), settings};
}

bool Compilation::run(const std::function<void()>& steps) {
  try {
    steps();
  } catch (const Stopped&) {
  } catch (const CompileError& error) {
    diagnostics.error(error.loc, error.what());
  } catch (const std::bad_alloc&) {
    diagnostics.error({}, "out of memory");
  }
  diagnostics = with_warning_options(diagnostics, settings);
  return !diagnostics.has_errors();
}

frontend::Options Compilation::source_options(MediumpMode mediump) const {
  frontend::Options options = settings.source;
  options.mediump = settings.mediump.value_or(mediump);
  return options;
}

std::string Compilation::preprocess() {
  std::optional<std::string> text = frontend::preprocess(sources, settings.source, diagnostics);
  if (!text) throw Stopped();
  return std::move(*text);
}

std::unique_ptr<frontend::ParsedShader> Compilation::parse() {
  if (sources.files[0].name.ends_with(".hlsl"))
    throw CompileError({}, "HLSL is not supported; mezzo compiles GLSL");
  std::unique_ptr<frontend::ParsedShader> parsed = frontend::parse(sources, settings.source, diagnostics);
  log.record("parse");
  if (!parsed) throw Stopped();
  language = parsed->language;
  return parsed;
}

ir::Shader Compilation::translate(MediumpMode default_mediump, frontend::PrecisionReport* report) {
  return translate(source_options(default_mediump), report);
}

ir::Shader Compilation::translate(const frontend::Options& options, frontend::PrecisionReport* report) {
  if (settings.passes_on_ir) return read_ir(ir::Origins::text);
  if (!program) return translate_parsed(*parse(), options, report);
  std::optional<ir::Shader> linked = program->shader_of(*this, options.mediump, report);
  if (!linked) throw Stopped();
  return std::move(*linked);
}

ir::Shader Compilation::translate_parsed(const frontend::ParsedShader& parsed,
                                         const frontend::Options& options,
                                         frontend::PrecisionReport* report) {
  ir::Shader shader = frontend::translate(parsed, options, diagnostics, report);
  if (diagnostics.has_errors()) throw Stopped();
  if (log.is_wanted()) shader.observer = &log;
  log.after_pass("translate", shader);
  return shader;
}

ir::Shader Compilation::read_ir(ir::Origins origins) {
  frontend::drop_byte_order_mark(sources.files[0].text);
  ir::Shader shader = ir::parse(sources.files[0].text, origins);
  // The files that stated positions refer to are not at hand.
  for (const ir::Function& function : shader.functions)
    for (const ir::Inst& inst : function.insts)
      if (inst.loc.file >= sources.files.size()) sources.files.resize(inst.loc.file + 1, {"<included>"});
  if (log.is_wanted()) shader.observer = &log;
  log.after_pass("translate", shader);
  for (const std::string& name : *settings.passes_on_ir)
    passes::run_named_pass(shader, *passes::find_pass(name), pipeline_options());
  return shader;
}

passes::PipelineOptions Compilation::pipeline_options() {
  // The stages of a program got their warnings before they were linked.
  return {.level = settings.source.opt_level,
          .warnings = settings.no_warnings || program ? nullptr : &diagnostics};
}

std::string Compilation::present(const Listing& listing) const {
  return settings.interleave ? interleaved(listing, sources, colours_output()) : listing.text;
}

bool Compilation::colours_output() const {
  return settings.is_standard_output && uses_colour(settings.colour, STDOUT_FILENO);
}

std::string Compilation::messages() const {
  return log.text(sources) +
         diagnostic_text(diagnostics, sources, uses_colour(settings.colour, STDERR_FILENO));
}

}  // namespace mezzo::cli
