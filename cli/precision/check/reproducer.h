// A failing sample as an inputs file for `mezzo run`.
#pragma once

#include "cli/precision/check/trial.h"

namespace mezzo::cli {

struct InputValue {
  std::string name;
  std::string json;
};

/// One job on which one cell goes wrong.
struct Reproducer {
  exec::Job job;
  Outputs outputs;
  Outputs::Cell cell;
  Reading expected;
  std::optional<Reading> actual;  ///< Nothing if the 16-bit build does not finish.
  double error = 0;
  /// What gives `job`, with `run_options`. Nothing if an inputs file cannot describe it.
  std::optional<std::vector<InputValue>> inputs;
  std::vector<std::string> run_options;
};

/// One invocation where that is enough, and else the whole batch, as derivatives need. The job is read back
/// from the text and run again, so the text is known to reproduce the fault.
Reproducer reproduce(const Trial& trial, const ir::Shader& lowered, const Sample& sample);

std::string inputs_file_text(const std::vector<InputValue>& inputs);

}  // namespace mezzo::cli
