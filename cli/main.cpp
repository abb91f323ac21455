// Prepares the process, picks the command, and turns what it throws into a message and an exit status.
#include <malloc.h>

#include <csignal>

#include "cli/commands.h"
#include "cli/driver/parallel.h"
#include "cli/io/diagnostic_text.h"
#include "cli/io/output.h"

namespace mezzo::cli {
namespace {

void prepare_process() {
  // A closed pipe or a file size limit then fails the write, which is reported.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  enlarge_main_stack();
  // Memory that one shader frees serves the next, instead of going back to the system to be faulted in again.
  mallopt(M_TOP_PAD, 4 << 20);
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
}

int dispatch(std::string_view program, Arguments arguments) {
  for (const Command& command : commands())
    if (!arguments.empty() && arguments[0] == command.name) return command.run(arguments.subspan(1));
  return compile_command(arguments, program.substr(program.rfind('/') + 1) == "glslc");
}

}  // namespace
}  // namespace mezzo::cli

int main(int argc, char** argv) {
  using namespace mezzo::cli;
  prepare_process();
  try {
    return dispatch(argv[0], std::vector<std::string>(argv + 1, argv + argc));
  } catch (const UsageError& error) {
    write_messages(program_error(error.what()));
    return wrong_usage;
  } catch (const std::exception& error) {
    write_messages(program_error(error.what()));
    return input_fault;
  }
}
