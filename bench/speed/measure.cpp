#include "bench/speed/measure.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <stdexcept>

#include "cli/arguments/arguments.h"

namespace mezzo::bench {
namespace {

double milliseconds(timeval time) { return double(time.tv_sec) * 1e3 + double(time.tv_usec) / 1e3; }

std::optional<Cost> run_once(const Words& command, const char* output = "/dev/null") {
  std::vector<char*> arguments(command.size() + 1);
  for (size_t i = 0; i < command.size(); ++i) arguments[i] = const_cast<char*>(command[i].c_str());
  posix_spawn_file_actions_t quiet;
  posix_spawn_file_actions_init(&quiet);
  posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, output, O_WRONLY | O_CREAT | O_TRUNC, 0644);
  posix_spawn_file_actions_adddup2(&quiet, STDOUT_FILENO, STDERR_FILENO);

  const auto start = std::chrono::steady_clock::now();
  pid_t child = 0;
  const int failure = posix_spawnp(&child, arguments[0], &quiet, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&quiet);
  if (failure) throw std::runtime_error("cannot start " + command[0]);
  int status = 0;
  rusage usage{};
  wait4(child, &status, 0, &usage);
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  if (status != 0) return std::nullopt;
  // Linux starts a child's peak at its parent's, so no figure is below this program's few megabytes.
  return Cost{time.count(), double(usage.ru_maxrss) / 1024,
              milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime)};
}

}  // namespace

std::optional<Cost> measure(const Words& command, int runs, const Words& fresh) {
  std::optional<Cost> best;
  for (int run = 0; run < runs; ++run) {
    for (const std::string& folder : fresh) std::filesystem::remove_all(folder);
    const std::optional<Cost> cost = run_once(command);
    if (!cost) return std::nullopt;
    if (!best) best = cost;
    best = Cost{std::min(best->milliseconds, cost->milliseconds), std::min(best->megabytes, cost->megabytes),
                std::min(best->processor_milliseconds, cost->processor_milliseconds)};
  }
  return best;
}

std::string output_of(const Words& command) {
  run_once(command, "output.txt");
  return cli::read_option_file("output.txt");
}

}  // namespace mezzo::bench
