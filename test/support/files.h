// Where tests find their input, and scratch folders for what they write.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mezzo::test {

/// A path inside the checkout.
std::string source_path(std::string_view relative);

/// A path inside the build folder, such as "mezzo".
std::string build_path(std::string_view relative);

/// A path inside the outside test input. Reports a skip and returns nothing when it is absent.
std::optional<std::string> shared_path(std::string_view relative);

/// The folder that an environment variable names. Reports a skip and returns nothing when it is not set.
std::optional<std::string> outside_folder(const char* variable);

/// The files under `folder`, at any depth and sorted, whose names end in one of `endings`.
std::vector<std::string> files_under(const std::string& folder, const std::vector<std::string_view>& endings);

std::string read_file(const std::string& path);

/// A new folder that is removed with its contents.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  std::string path(std::string_view relative = "") const;
  /// Writes a file, with any folders above it, and returns its path.
  std::string write(std::string_view relative, std::string_view contents) const;

 private:
  std::string root_;
};

}  // namespace mezzo::test
