// One shader on its way through the compiler, in memory. Compilations share nothing, so threads may run one
// each.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "backend/rdna2/stats/statistics.h"
#include "cli/driver/pass_log.h"
#include "cli/driver/settings.h"
#include "frontend/parse/parse.h"
#include "ir/text.h"

namespace mezzo::frontend {
struct PrecisionReport;
}

namespace mezzo::cli {

class Program;

class Compilation {
 public:
  /// `name` is the path from which the stage is told and includes are found. `settings` must outlive this.
  Compilation(std::string name, std::string text, const Settings& settings);

  /// Reads `path`, or standard input for "-". Throws a std::runtime_error when it cannot.
  static Compilation from_file(const std::string& path, const Settings& settings);

  /// Calls `steps`, which uses the members below. A fault in the shader ends it and becomes a diagnostic.
  /// Then applies the warning options. Returns whether there was no error.
  bool run(const std::function<void()>& steps);

  /// The front end's options, where `mediump` holds unless the settings name a mode.
  frontend::Options source_options(MediumpMode mediump) const;
  std::string preprocess();
  std::unique_ptr<frontend::ParsedShader> parse();
  /// The shader as IR, before any pass.
  ir::Shader translate(MediumpMode default_mediump, frontend::PrecisionReport* report = nullptr);
  ir::Shader translate(const frontend::Options& options, frontend::PrecisionReport* report = nullptr);

  /// What both of those do for a stage by itself.
  ir::Shader translate_parsed(const frontend::ParsedShader& parsed, const frontend::Options& options,
                              frontend::PrecisionReport* report);
  /// For `mezzo opt`: the input as IR, after the named passes. `translate` calls this when the settings say
  /// so.
  ir::Shader read_ir(ir::Origins origins);
  passes::PipelineOptions pipeline_options();

  /// A listing as the settings want it shown.
  std::string present(const Listing& listing) const;
  bool colours_output() const;

  /// What belongs on standard error: dumps, timings and diagnostics.
  std::string messages() const;

  const Settings& settings;
  SourceMap sources;
  Diagnostics diagnostics;
  frontend::Language language;  ///< Known after the parse.
  PassLog log;
  Program* program = nullptr;  ///< Set while it is compiled together with other stages.
  std::optional<rdna2::Statistics> statistics;
};

}  // namespace mezzo::cli
