// Folders that several processes work in.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace mezzo::cli {

/// With its slash; empty for a bare name.
inline std::string folder_of(const std::string& path) { return path.substr(0, path.rfind('/') + 1); }

/// What a name can be appended to.
inline std::string as_folder(const std::string& path) {
  return path.empty() || path.ends_with('/') ? path : path + '/';
}

/// In no order. Empty when the folder cannot be read.
std::vector<std::string> names_in_folder(const std::string& folder);

/// Nothing unless a plain file is there and can be read.
std::optional<std::string> read_if_present(const std::string& path);

/// An advisory lock that ends with this object or with the process. On a file system that has no locks,
/// waiting returns at once and trying fails.
class FolderLock {
 public:
  explicit FolderLock(const std::string& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

  void wait_shared();
  void wait_alone();
  /// A shared lock may be lost even when this fails.
  bool try_alone();

 private:
  int descriptor_;
};

}  // namespace mezzo::cli
