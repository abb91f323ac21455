#include "test/support/files.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <stdexcept>

namespace mezzo::test {
namespace {

namespace fs = std::filesystem;

// CTest sets the variables; the fallbacks suit a test program started by hand in the checkout.
std::string under(const char* variable, const char* fallback, std::string_view relative) {
  const char* root = std::getenv(variable);
  return (fs::absolute(root ? root : fallback) / relative).lexically_normal();
}

}  // namespace

std::string source_path(std::string_view relative) { return under("MEZZO_SOURCE_DIR", ".", relative); }

std::string build_path(std::string_view relative) { return under("MEZZO_BUILD_DIR", "build", relative); }

std::optional<std::string> shared_path(std::string_view relative) {
  std::string path = under("MEZZO_SHARED_DIR", "../shared", relative);
  if (fs::exists(path)) return path;
  fmt::print("SKIPPED: {} is absent\n", path);
  return std::nullopt;
}

std::optional<std::string> outside_folder(const char* variable) {
  if (const char* folder = std::getenv(variable)) return folder;
  fmt::print("SKIPPED: {} is not set\n", variable);
  return std::nullopt;
}

std::vector<std::string> files_under(const std::string& folder,
                                     const std::vector<std::string_view>& endings) {
  std::vector<std::string> paths;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    const std::string path = entry.path();
    const auto ends_in = [&](std::string_view ending) { return path.ends_with(ending); };
    if (entry.is_regular_file() && std::ranges::any_of(endings, ends_in)) paths.push_back(path);
  }
  std::ranges::sort(paths);
  return paths;
}

std::string read_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  return {std::istreambuf_iterator<char>(file), {}};
}

ScratchFolder::ScratchFolder() : root_(fs::temp_directory_path() / "mezzo-test-XXXXXX") {
  if (!mkdtemp(root_.data())) throw std::runtime_error("cannot create " + root_);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

std::string ScratchFolder::path(std::string_view relative) const { return fs::path(root_) / relative; }

std::string ScratchFolder::write(std::string_view relative, std::string_view contents) const {
  const fs::path file = path(relative);
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << contents;
  return file;
}

}  // namespace mezzo::test
