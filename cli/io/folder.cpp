#include "cli/io/folder.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <stdexcept>

#include "frontend/read_file.h"

namespace mezzo::cli {

std::vector<std::string> names_in_folder(const std::string& folder) {
  std::vector<std::string> names;
  DIR* listing = opendir(folder.c_str());
  if (!listing) return names;
  while (const dirent* entry = readdir(listing)) names.emplace_back(entry->d_name);
  closedir(listing);
  return names;
}

std::optional<std::string> read_if_present(const std::string& path) try {
  constexpr size_t largest = size_t(1) << 30;
  if (!frontend::identify_file(path)) return std::nullopt;
  return frontend::read_file(path, largest);
} catch (const std::runtime_error&) {
  return std::nullopt;
}

FolderLock::FolderLock(const std::string& folder) : descriptor_(open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {}
FolderLock::~FolderLock() { close(descriptor_); }

void FolderLock::wait_shared() { flock(descriptor_, LOCK_SH); }
void FolderLock::wait_alone() { flock(descriptor_, LOCK_EX); }
bool FolderLock::try_alone() { return flock(descriptor_, LOCK_EX | LOCK_NB) == 0; }

}  // namespace mezzo::cli
