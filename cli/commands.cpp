#include "cli/commands.h"

namespace mezzo::cli {

std::vector<Command> commands() { return {}; }

}  // namespace mezzo::cli
