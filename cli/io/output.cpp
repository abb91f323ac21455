#include "cli/io/output.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstring>
#include <stdexcept>

#include "cli/io/folder.h"

namespace mezzo::cli {
namespace {

// The helpers return 0 or the errno of what failed.

int write_all(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(file, bytes.data(), bytes.size());
    pollfd writable = {file, POLLOUT, 0};
    if (count >= 0)
      bytes.remove_prefix(count);
    else if (errno == EAGAIN)
      poll(&writable, 1, -1);
    else if (errno != EINTR)
      return errno;
  }
  return 0;
}

int write_and_close(int file, std::string_view bytes) {
  if (file < 0) return errno;
  const int failure = write_all(file, bytes);
  return close(file) != 0 && !failure ? errno : failure;
}

/// `old` is the file being replaced, or null.
int replace(const std::string& path, std::string_view bytes, const struct stat* old) {
  static constinit std::atomic<unsigned> next_number = 0;
  std::string temporary;
  int file = -1;
  do {
    temporary = fmt::format("{}.mezzo-{}-{}.tmp", folder_of(path), getpid(), next_number++);
    file = open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  } while (file < 0 && errno == EEXIST);
  if (file < 0) return errno;
  if (old) fchmod(file, old->st_mode & 0777);
  int failure = write_and_close(file, bytes);
  // Renaming over a file makes ext4 start writing to the disk, which can take longer than the compile.
  const bool exchanged =
      !failure && old && renameat2(AT_FDCWD, temporary.c_str(), AT_FDCWD, path.c_str(), RENAME_EXCHANGE) == 0;
  if (!failure && !exchanged && rename(temporary.c_str(), path.c_str()) != 0) failure = errno;
  if (failure || exchanged) unlink(temporary.c_str());
  return failure;
}

/// Such a path can lead to a plain file, but what counts is the stream that has it open.
bool names_open_stream(std::string_view path) {
  return path == "/dev/stderr" || path.starts_with("/dev/fd/") || path.starts_with("/proc/self/fd/");
}

int write_to(std::string path, std::string_view bytes) {
  if (path == "-" || path == "/dev/stdout") return write_all(STDOUT_FILENO, bytes);
  // The file behind a link is replaced, not the link.
  constexpr int most_links = 40;
  for (int links = 0; links < most_links; ++links) {
    struct stat old{};
    if (lstat(path.c_str(), &old) != 0) return errno == ENOENT ? replace(path, bytes, nullptr) : errno;
    if (names_open_stream(path) || (!S_ISREG(old.st_mode) && !S_ISLNK(old.st_mode)))
      return write_and_close(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), bytes);
    if (S_ISREG(old.st_mode)) return access(path.c_str(), W_OK) == 0 ? replace(path, bytes, &old) : errno;
    char target[PATH_MAX];
    const ssize_t length = readlink(path.c_str(), target, sizeof target);
    if (length <= 0) return errno;
    path = (target[0] == '/' ? "" : folder_of(path)).append(target, length);
  }
  return ELOOP;
}

}  // namespace

void write_output(const std::string& path, std::string_view contents) {
  if (const int failure = write_to(path, contents)) {
    const std::string what = path == "-" ? "to standard output" : fmt::format("'{}'", path);
    throw std::runtime_error(fmt::format("cannot write {}: {}", what, std::strerror(failure)));
  }
}

bool is_temporary_name(std::string_view name) {
  return name.starts_with(".mezzo-") && name.ends_with(".tmp");
}

void create_folders(const std::string& path) {
  for (size_t end = 0; end != path.npos;) {
    end = path.find('/', end + 1);
    const std::string folder = path.substr(0, end);
    if (access(folder.c_str(), F_OK) != 0 && mkdir(folder.c_str(), 0777) != 0 && errno != EEXIST)
      throw std::runtime_error(
          fmt::format("cannot create the folder '{}': {}", folder, std::strerror(errno)));
  }
}

void write_messages(std::string_view text) { write_all(STDERR_FILENO, text); }

}  // namespace mezzo::cli
