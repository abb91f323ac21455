#include "cli/bake/cache/space.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <vector>

#include "cli/bake/cache/digest.h"
#include "cli/io/folder.h"
#include "cli/io/output.h"

namespace mezzo::cli {
namespace {

uint64_t size_on_disk(uint64_t bytes) {
  constexpr uint64_t block = 4096;
  return (bytes + block - 1) / block * block;
}

std::optional<uint64_t> read_tally(const std::string& path) {
  const std::string text = read_if_present(path).value_or("");
  uint64_t tally = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), tally);
  return error == std::errc() && std::string_view(end) == "\n" ? std::optional(tally) : std::nullopt;
}

}  // namespace

bool CacheSpace::reserve(uint64_t bytes) {
  bytes = size_on_disk(bytes);
  if (bytes > limit_ / 2) return false;
  const std::lock_guard lock(mutex_);
  if (allowance_ < bytes) {
    constexpr uint64_t largest_step = 4 << 20;
    const uint64_t step = std::max(bytes, std::min(limit_ / 16, largest_step));
    add_to_tally(step);
    allowance_ = step;
  }
  allowance_ -= bytes;
  return true;
}

void CacheSpace::add_to_tally(uint64_t bytes) {
  create_folders(folder_);
  FolderLock lock(folder_);
  lock.wait_alone();
  const std::string path = folder_ + "tally";
  std::optional<uint64_t> tally = read_tally(path);
  if (!tally || *tally > limit_ - bytes) tally = evict_down_to(limit_ / 4 * 3 - bytes);
  write_output(path, fmt::format("{}\n", *tally + bytes));
}

/// Returns the size of what is left. Only files with the names that the cache gives are touched.
uint64_t CacheSpace::evict_down_to(uint64_t bytes) const {
  struct Entry {
    std::pair<time_t, long> used;
    uint64_t size;
    std::string path;
  };
  std::vector<Entry> entries;
  uint64_t total = 0;
  for (const char first : std::string_view("0123456789abcdef")) {
    const std::string folder = folder_ + first + '/';
    for (const std::string& name : names_in_folder(folder)) {
      struct stat status{};
      if (!is_digest(name) && !is_temporary_name(name)) continue;
      if (lstat((folder + name).c_str(), &status) != 0 || !S_ISREG(status.st_mode)) continue;
      entries.push_back(
          {{status.st_mtim.tv_sec, status.st_mtim.tv_nsec}, size_on_disk(status.st_size), folder + name});
      total += entries.back().size;
    }
  }
  std::ranges::sort(entries, {}, &Entry::used);
  for (const Entry& entry : entries)
    if (total > bytes && unlink(entry.path.c_str()) == 0) total -= entry.size;
  return total;
}

}  // namespace mezzo::cli
