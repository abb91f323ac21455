#include "cli/bake/output_folder.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/bake/cache/digest.h"
#include "cli/io/output.h"

namespace mezzo::cli {
namespace {

constexpr std::string_view objects = "objects/";

std::string object_path(std::string_view contents, std::string_view extension) {
  return fmt::format("{}{}{}", objects, digest_of(contents), extension);
}

const std::string& created(const std::string& folder) {
  create_folders(folder);
  return folder;
}

void check_ownership(const std::string& path, const std::string& manifest) {
  if (access(path.c_str(), F_OK) != 0) return;
  const std::optional<std::string> text = read_if_present(path);
  if (text && (text->empty() || text->starts_with(index_opening(manifest)))) return;
  const bool is_index = text && text->starts_with(index_opening());
  throw std::runtime_error(
      fmt::format("'{}' {}; delete it, or name another folder with -o", path,
                  is_index ? "is the index of another manifest" : "was not written by mezzo"));
}

}  // namespace

std::optional<std::string> object_extension(std::string_view path) {
  if (!path.starts_with(objects) || !is_digest(path.substr(objects.size(), digest_length)))
    return std::nullopt;
  path.remove_prefix(objects.size() + digest_length);
  for (const EmitKind& kind : emit_kinds())
    if (path == kind.extension) return std::string(path);
  return std::nullopt;
}

OutputFolder::OutputFolder(const std::string& folder, const std::string& manifest, Shard shard)
    : folder_(as_folder(folder)),
      index_name_(index_name(shard)),
      index_path_(folder_ + index_name_),
      lock_(created(folder_)) {
  lock_.wait_shared();
  check_ownership(index_path_, manifest);
  create_folders(folder_ + std::string(objects));
}

std::string OutputFolder::store(std::string_view contents, std::string_view extension) {
  std::string path = object_path(contents, extension);
  if (const std::lock_guard lock(mutex_); stored_.contains(path)) return path;
  if (read_if_present(folder_ + path) != contents) write_output(folder_ + path, contents);
  const std::lock_guard lock(mutex_);
  stored_.insert(path);
  return path;
}

void OutputFolder::publish(const Index& index) {
  write_output(index_path_, index_text(index));
  if (index.has_failures) {
    // Make would take a new index for success, and not try again.
    const timespec long_ago[2] = {{0, UTIME_OMIT}, {1, 0}};
    utimensat(AT_FDCWD, index_path_.c_str(), long_ago, 0);
  } else if (lock_.try_alone()) {
    // Another bake in this folder could have objects that no index names yet.
    delete_unnamed();
  }
}

void OutputFolder::delete_unnamed() const {
  std::set<std::string> named;
  for (const std::string& name : names_in_folder(folder_)) {
    if (!is_index_name(name)) continue;
    const std::optional<std::string> contents = read_if_present(folder_ + name);
    if (!contents) return;
    const std::string& text = *contents;
    // Looking for the paths themselves serves any version of the index.
    for (size_t at = 0; (at = text.find(objects, at + 1)) != text.npos;)
      named.insert(text.substr(at, text.find('"', at) - at));
  }
  for (const std::string& name : names_in_folder(folder_ + std::string(objects))) {
    const std::string path = std::string(objects) + name;
    if (named.contains(path)) continue;
    const std::optional<std::string> extension = object_extension(path);
    if (is_temporary_name(name) ||
        (extension && object_path(read_if_present(folder_ + path).value_or(""), *extension) == path))
      unlink((folder_ + path).c_str());
  }
}

/// The index is known by its contents, since `refresh` changes its time.
std::string OutputFolder::stamp_of(const std::string& file) const {
  if (file == index_name_) return digest_of(read_if_present(index_path_).value_or(""));
  struct stat status{};
  if (stat((folder_ + file).c_str(), &status) != 0) return "";
  const int64_t facts[] = {status.st_size, int64_t(status.st_ino), status.st_ctim.tv_sec,
                           status.st_ctim.tv_nsec};
  return {reinterpret_cast<const char*>(facts), sizeof facts};
}

std::vector<Named> OutputFolder::stamps(const Index& index) const {
  std::vector<Named> all = {{index_name_, digest_of(index_text(index))}};
  for (const std::string& file : index.files) all.push_back({file, stamp_of(file)});
  return all;
}

bool OutputFolder::refresh(const std::vector<Named>& stamps) const {
  for (const auto& [file, stamp] : stamps)
    if (stamp.empty() || stamp_of(file) != stamp) return false;
  return utimensat(AT_FDCWD, index_path_.c_str(), nullptr, 0) == 0;
}

}  // namespace mezzo::cli
