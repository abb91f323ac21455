#include "cli/bake/source_tree.h"

#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>

#include "cli/bake/cache/digest.h"
#include "cli/io/terminal.h"

namespace mezzo::cli {
namespace {

void load(SourceTree::File& file, const std::string& path) {
  file.identity = frontend::identify_file(path);
  if (!file.identity) {
    file.error =
        fmt::format("cannot read '{}': {}", path,
                    access(path.c_str(), F_OK) == 0 ? "it is not a plain file" : "there is no such file");
    return;
  }
  try {
    file.text = frontend::read_source_file(path);
    file.digest = digest_of(file.text);
  } catch (const std::runtime_error& error) {
    file.error = error.what();
    file.digest = "unreadable";
  }
}

}  // namespace

std::string SourceTree::outer_path(const std::string& path) const {
  return path.starts_with('/') ? path : folder_ + path;
}

std::string SourceTree::inner_path(const std::string& path) const {
  namespace fs = std::filesystem;
  return fs::proximate(fs::current_path() / path, fs::current_path() / folder_).string();
}

std::string SourceTree::message_form() const {
  return (uses_colour(ColourChoice::automatic, STDERR_FILENO) ? "colour " : "plain ") + folder_;
}

SourceTree::File& SourceTree::file(const std::string& path) {
  std::unique_lock lock(mutex_);
  File& found = files_[path];
  lock.unlock();
  std::call_once(found.is_loaded, [&] { load(found, outer_path(path)); });
  return found;
}

const SourceTree::File& SourceTree::input(const std::string& path) {
  File& found = file(path);
  found.is_input = true;
  return found;
}

bool SourceTree::adopt(const Record& record) {
  if (!record.messages.empty() && record.message_form != message_form()) return false;
  for (const auto& [path, digest] : record.inputs)
    if (file(path).digest != digest) return false;
  for (const Named& each : record.inputs) input(each.name);
  return true;
}

std::vector<Named> SourceTree::inputs() const {
  const std::lock_guard lock(mutex_);
  std::vector<Named> all;
  for (const auto& [path, each] : files_)
    if (each.is_input) all.push_back({path, each.digest});
  return all;
}

const SourceTree::File& WatchedSource::look_at(const std::string& path) {
  const SourceTree::File& file = tree_.input(path);
  if (seen_.insert(&file).second) inputs_.push_back({path, file.digest});
  return file;
}

std::string WatchedSource::read(const std::string& path) {
  const SourceTree::File& file = look_at(path);
  if (!file.error.empty()) throw std::runtime_error(file.error);
  return file.text;
}

}  // namespace mezzo::cli
