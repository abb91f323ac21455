// Runs many cases in worker processes, so that one that crashes or hangs is reported by name and the rest go
// on. docs/testing.md lists the environment variables that choose cases.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace mezzo::test {

/// What a case tells the sweep.
class Report {
 public:
  explicit Report(int pipe) : pipe_(pipe) {}

  /// Names the step that is starting, for the failure or crash that may follow.
  void doing(const std::string& step) const { send('D', step); }
  void fail(const std::string& message) const { send('F', message); }
  void count(const std::string& what, size_t amount = 1) const {
    send('C', std::to_string(amount) + ' ' + what);
  }
  void send(char kind, const std::string& text) const;

 private:
  int pipe_;
};

struct Tally {
  size_t cases = 0, failed = 0;
  std::map<std::string, size_t> counts;
};

/// Runs `check(index, report)` for about `quick_count` of `names`, or all of them in a full run. An exception
/// fails its case. Prints each failure with the command that repeats it, and then the counts.
Tally sweep(const std::vector<std::string>& names, size_t quick_count,
            const std::function<void(size_t, const Report&)>& check);

/// The number in an environment variable.
size_t number_setting(const char* name, size_t otherwise);

/// Saves `text` in the build folder, for a failure's message to point to, and returns the path.
std::string keep_file(const std::string& name, const std::string& text);

}  // namespace mezzo::test
