// Workers are forked, take every nth case, and write records to a pipe: a kind, some text and a zero byte.
// Only workers compile and run shaders, so the parent never has a driver's threads when it forks.
#include "test/execution/harness/sweep.h"

#include <fmt/format.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <utility>

#include "cli/io/output.h"
#include "ir/exec/random.h"
#include "test/support/files.h"

namespace mezzo::test {
namespace {

constexpr unsigned seconds_per_step = 300;

using Check = std::function<void(size_t, const Report&)>;

/// MEZZO_TEST_ONLY is a whole name, or else a part of several.
std::vector<size_t> choose_cases(const std::vector<std::string>& names, size_t quick_count) {
  const char* only = std::getenv("MEZZO_TEST_ONLY");
  exec::Random random(number_setting("MEZZO_TEST_SEED", 1));
  const size_t wanted = std::getenv("MEZZO_TEST_FULL") ? names.size() : quick_count;
  std::vector<size_t> chosen;
  for (size_t index = 0; index < names.size(); ++index) {
    if (only && names[index] == only) return {index};
    if (only ? names[index].contains(only) : random.below(names.size() - index) < wanted - chosen.size())
      chosen.push_back(index);
  }
  return chosen;
}

class Sweep {
 public:
  Sweep(const std::vector<std::string>& names, std::vector<size_t> cases, const Check& check)
      : names_(names),
        cases_(std::move(cases)),
        check_(check),
        workers_(std::max<size_t>(number_setting("MEZZO_TEST_JOBS", 1), 1)) {}

  Tally run() {
    for (size_t index = 0; index < workers_.size(); ++index) start(workers_[index], index);
    while (true) {
      std::vector<pollfd> pipes;
      for (const Worker& worker : workers_) pipes.push_back({worker.pipe, POLLIN, 0});
      if (std::ranges::all_of(pipes, [](pollfd pipe) { return pipe.fd < 0; })) break;
      poll(pipes.data(), pipes.size(), -1);
      for (size_t index = 0; index < pipes.size(); ++index)
        if (pipes[index].revents) receive(workers_[index]);
    }
    tally_.cases = cases_.size();
    return tally_;
  }

 private:
  struct Worker {
    pid_t process = 0;
    int pipe = -1;
    size_t position = 0;  ///< Of its current case, in `cases_`.
    bool has_failed = false;
    std::string step, unread;
  };

  void start(Worker& worker, size_t position) {
    worker = {.position = position};
    int ends[2];
    if (position >= cases_.size() || pipe(ends) != 0) return;
    std::fflush(nullptr);
    worker.process = fork();
    if (worker.process == 0) work(position, Report(ends[1]));
    close(ends[1]);
    worker.pipe = ends[0];
  }

  [[noreturn]] void work(size_t position, const Report& report) const {
    for (int caught_by_catch : {SIGSEGV, SIGABRT, SIGFPE, SIGILL, SIGINT, SIGTERM})
      std::signal(caught_by_catch, SIG_DFL);
    for (; position < cases_.size(); position += workers_.size()) {
      report.send('B', std::to_string(position));
      try {
        check_(cases_[position], report);
      } catch (const std::exception& error) {
        report.fail(error.what());
      }
    }
    std::fflush(nullptr);
    _exit(0);
  }

  void receive(Worker& worker) {
    char chunk[4096];
    const ssize_t size = read(worker.pipe, chunk, sizeof chunk);
    if (size <= 0) return reap(worker);
    worker.unread.append(chunk, size_t(size));
    for (size_t end; (end = worker.unread.find('\0')) != std::string::npos; worker.unread.erase(0, end + 1))
      record(worker, worker.unread[0], worker.unread.substr(1, end - 1));
  }

  void reap(Worker& worker) {
    int status = 0;
    close(std::exchange(worker.pipe, -1));
    waitpid(worker.process, &status, 0);
    if (status == 0) return;
    record(worker, 'F',
           !WIFSIGNALED(status)          ? "exited"
           : WTERMSIG(status) == SIGALRM ? "hung"
                                         : fmt::format("crashed: {}", strsignal(WTERMSIG(status))));
    start(worker, worker.position + workers_.size());
  }

  void record(Worker& worker, char kind, const std::string& text) {
    if (kind == 'B') {
      worker.position = std::stoul(text);
      worker.has_failed = false;
      worker.step.clear();
    } else if (kind == 'D') {
      worker.step = text;
    } else if (kind == 'C') {
      tally_.counts[text.substr(text.find(' ') + 1)] += std::stoul(text);
    } else {
      const std::string& name = names_[cases_[worker.position]];
      if (!std::exchange(worker.has_failed, true)) {
        ++tally_.failed;
        fmt::print("FAILED: MEZZO_TEST_ONLY={} {}\n", name, program_invocation_name);
      }
      fmt::print("  {} [{}]: {}\n", name, worker.step, text);
      std::fflush(stdout);
    }
  }

  const std::vector<std::string>& names_;
  std::vector<size_t> cases_;
  const Check& check_;
  std::vector<Worker> workers_;
  Tally tally_;
};

}  // namespace

void Report::send(char kind, const std::string& text) const {
  alarm(seconds_per_step);
  const std::string record = kind + text;
  if (write(pipe_, record.c_str(), record.size() + 1) < 0) _exit(1);
}

Tally sweep(const std::vector<std::string>& names, size_t quick_count, const Check& check) {
  const Tally tally = Sweep(names, choose_cases(names, quick_count), check).run();
  fmt::print("{} of {} cases run, {} failed\n", tally.cases, names.size(), tally.failed);
  for (const auto& [what, amount] : tally.counts) fmt::print("{:>10} {}\n", amount, what);
  return tally;
}

size_t number_setting(const char* name, size_t otherwise) {
  const char* text = std::getenv(name);
  return text ? std::stoul(text) : otherwise;
}

std::string keep_file(const std::string& name, const std::string& text) {
  cli::create_folders(build_path("failures"));
  const std::string path = build_path("failures/" + name);
  cli::write_output(path, text);
  return path;
}

}  // namespace mezzo::test
