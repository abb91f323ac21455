#include "cli/commands.h"

namespace mezzo::cli {

std::vector<Command> commands() {
  return {
      {"run", "execute a shader on the CPU", run_command},
      {"precision", "show what runs in 16 bits, check it, and suggest more", precision_command},
      {"bake", "compile many shaders and their permutations", bake_command},
      {"opt", "run passes on IR text", opt_command},
      {"manual", "write the man page, or completion for a shell", manual_command},
  };
}

}  // namespace mezzo::cli
