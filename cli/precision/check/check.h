// `--check`: compares the shader at 16 bits with itself at 32, and explains each failure.
#pragma once

#include "cli/precision/check/culprit.h"

namespace mezzo::cli {

struct Fault {
  Culprit culprit;
  std::string output;
  std::optional<std::string> actual;  ///< As JSON. Nothing if the shader does not finish at 16 bits.
  std::string expected;
  std::string where;  ///< The pixel or vertex, if the inputs give several.
  std::optional<std::vector<InputValue>> inputs;
  std::vector<std::string> run_options;
  uint32_t batch = 0;  ///< For `Sampler::viewport`.
};

struct CheckResult {
  uint32_t invocations = 0, unfinished = 0;
  std::vector<std::string> unranged_inputs;
  std::vector<OutputError> errors;
  std::vector<Fault> faults;  ///< For the outputs that fail, without two for one line.
  /// Mediump declarations that, made highp, let the check pass.
  DeclarationSet mend;

  bool passes() const { return faults.empty(); }
};

/// `take_accepted` by glances, and then again, thoroughly, on what those took.
DeclarationSet take_passing(const DeclarationSet& candidates,
                            const std::function<bool(const DeclarationSet&, Effort)>& passes);

CheckResult check(const Subject& subject, const Trial& trial, const ir::Shader& lowered);

}  // namespace mezzo::cli
