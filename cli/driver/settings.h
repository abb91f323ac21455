// Everything that decides what one shader compiles to.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/io/terminal.h"
#include "frontend/options.h"
#include "passes/passes.h"

namespace mezzo::cli {

/// How binary SPIR-V is written: as bytes, as a C initializer list, or as bare numbers with commas.
enum class WordFormat : uint8_t { binary, c, numbers };

struct Settings {
  /// Its `mediump` is not read: the one below, or else the default for the kind of output, takes its place.
  frontend::Options source;
  std::optional<MediumpMode> mediump;

  unsigned wave_size = 64;
  bool half_varyings = false;
  uint32_t instanced_attributes = 0;  ///< A bit for each location.
  std::optional<unsigned> max_vgprs, max_sgprs;
  bool measure_isa = false;  ///< Fills in `Compilation::statistics`.
  std::vector<passes::Specialization> specializations;

  bool debug_info = false;
  std::string c_symbol;  ///< What the names in a C header start with; empty for the name of the file.
  WordFormat word_format = WordFormat::binary;

  bool no_warnings = false;
  bool warnings_are_errors = false;
  std::vector<std::string> disabled_warnings;

  /// When set, the input is IR text, and these passes run on it first.
  std::optional<std::vector<std::string>> passes_on_ir;

  std::vector<std::string> print_before, print_after, print_changes;  ///< Names of passes, or "all".
  bool trace_rules = false;
  bool interleave = false;
  bool live_registers = false;
  ColourChoice colour = ColourChoice::automatic;
  bool is_standard_output = false;  ///< Where the output goes, so it may have colour.
  bool time_passes = false;
};

}  // namespace mezzo::cli
