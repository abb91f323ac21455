// The program's commands. To add one, declare its function here and give it a row in commands.cpp.
//
// A command returns an ExitStatus. It may throw a UsageError, or a std::exception for a fault in reading or
// writing; `main` shows the message.
#pragma once

#include "cli/arguments/arguments.h"

namespace mezzo::cli {

struct Command {
  std::string_view name;
  std::string_view summary;
  int (*run)(Arguments after_name) = nullptr;
};

std::vector<Command> commands();

int bake_command(Arguments arguments);
int manual_command(Arguments arguments);
int precision_command(Arguments arguments);
int run_command(Arguments arguments);
int opt_command(Arguments arguments);

/// What runs when the first argument names no command. Under the name glslc, the program takes glslc's
/// defaults.
int compile_command(Arguments arguments, bool as_glslc);

}  // namespace mezzo::cli
