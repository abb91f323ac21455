// Greedy reduction by lines, from the end, so that uses go before their declarations.
#include "test/execution/generated/reduce.h"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <vector>

namespace mezzo::test {
namespace {

using Lines = std::vector<std::string>;

Lines split(const std::string& text) {
  Lines lines;
  for (size_t start = 0, end; (end = text.find('\n', start)) != std::string::npos; start = end + 1)
    lines.push_back(text.substr(start, end + 1 - start));
  return lines;
}

std::string join(const Lines& lines) {
  std::string text;
  for (const std::string& line : lines) text += line;
  return text;
}

/// The line that closes what line `first` opens.
size_t block_end(const Lines& lines, size_t first) {
  size_t last = first;
  for (long depth = 0; last + 1 < lines.size(); ++last) {
    depth += std::ranges::count(lines[last], '{') - std::ranges::count(lines[last], '}');
    if (depth <= 0) break;
  }
  return last;
}

}  // namespace

bool holds_or_crashes(const std::function<bool()>& test) {
  const pid_t child = fork();
  if (child == 0) {
    close(STDERR_FILENO);
    alarm(10);
    _exit(test());
  }
  int status = 0;
  waitpid(child, &status, 0);
  return status != 0;
}

std::string reduce(const std::string& source, const std::function<bool(const std::string&)>& still_fails) {
  Lines lines = split(source);
  const auto try_without = [&](size_t first, size_t last, bool keep_inside) {
    Lines fewer = lines;
    if (keep_inside) fewer.erase(fewer.begin() + long(last));
    fewer.erase(fewer.begin() + long(first), fewer.begin() + long(keep_inside ? first : last) + 1);
    if (!still_fails(join(fewer))) return false;
    lines = std::move(fewer);
    return true;
  };
  for (size_t before = 0; before != lines.size();) {
    before = lines.size();
    for (size_t first = lines.size(); first-- > 2;) {
      const size_t last = block_end(lines, first);
      if (!try_without(first, last, false) && last > first) try_without(first, last, true);
    }
  }
  return join(lines);
}

}  // namespace mezzo::test
