#include "frontend/read_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <stdexcept>

#include "frontend/parse/limits.h"

namespace mezzo::frontend {

std::string read_file(const std::string& path, size_t max_bytes) {
  const auto failure = [&](std::string_view why) {
    return std::runtime_error(fmt::format("cannot read '{}': {}", path, why));
  };
  struct Descriptor {
    int number;
    ~Descriptor() { close(number); }
  };
  const Descriptor file{path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)};
  struct stat status{};
  if (file.number < 0 || fstat(file.number, &status) != 0) throw failure(std::strerror(errno));
  if (S_ISDIR(status.st_mode)) throw failure("it is a folder");

  // The size is only a hint: pipes have none, and files can grow.
  std::string text(std::min<size_t>(status.st_size, max_bytes) + 64, '\0');
  size_t length = 0;
  while (const ssize_t count = read(file.number, &text[length], text.size() - length)) {
    if (count < 0 && errno != EINTR) throw failure(std::strerror(errno));
    length += std::max<ssize_t>(count, 0);
    if (length > max_bytes)
      throw failure(fmt::format("it is larger than the limit of {} MiB", max_bytes >> 20));
    if (length == text.size()) text.resize(2 * length);
  }
  text.resize(length);
  return text;
}

std::string read_source_file(const std::string& path) {
  return read_file(path == "-" ? "./-" : path, limits::file_bytes);
}

std::optional<FileIdentity> identify_file(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return FileIdentity(status.st_dev, status.st_ino);
}

}  // namespace mezzo::frontend
