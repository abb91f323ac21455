#include "cli/commands.h"

namespace mezzo::cli {

std::vector<Command> commands() {
  return {
      {"run", "execute a shader on the CPU", run_command},
  };
}

}  // namespace mezzo::cli
