#include "cli/bake/merge.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/bake/output_folder.h"

namespace mezzo::cli {
namespace {

struct Part {
  std::string path;
  Index index;
};

/// In the order of their numbers.
std::vector<Part> read_parts(const std::vector<std::string>& paths) {
  std::vector<Part> parts;
  for (const std::string& path : paths) parts.push_back({path, read_index(path)});
  std::ranges::stable_sort(parts, {}, [](const Part& part) { return part.index.shard.number; });

  const Index& first = parts[0].index;
  uint32_t next = 1;
  for (const auto& [path, index] : parts) {
    if (index.plan != first.plan || index.shard.count != first.shard.count)
      throw std::runtime_error(
          fmt::format("'{}' and '{}' are not from one bake: their manifests, options or numbers "
                      "of shards differ",
                      parts[0].path, path));
    if (index.shard.number < next)
      throw std::runtime_error(fmt::format("'{}' repeats shard {}", path, index.shard.number));
    if (index.shard.number > next) break;
    ++next;
  }
  if (next <= first.shard.count)
    throw std::runtime_error(fmt::format("shard {}/{} is missing", next, first.shard.count));
  return parts;
}

/// Undoes the dealing of variants to shards.
std::vector<std::string> interleaved_entries(std::vector<Part>& parts) {
  size_t total = 0;
  for (const Part& part : parts) total += part.index.entries.size();
  std::vector<std::string> entries;
  for (size_t number = 0; number < total; ++number) {
    Part& part = parts[number % parts.size()];
    if (number / parts.size() >= part.index.entries.size())
      throw std::runtime_error(fmt::format("'{}' lacks some of its variants", part.path));
    entries.push_back(std::move(part.index.entries[number / parts.size()]));
  }
  return entries;
}

void copy_object(const std::string& file, const std::string& index_path, OutputFolder& output) {
  const std::optional<std::string> extension = object_extension(file);
  if (!extension)
    throw std::runtime_error(fmt::format("'{}' names '{}', which is no output of a bake", index_path, file));
  for (const std::string& folder : {folder_of(index_path), folder_of(output.index_path())})
    if (const auto contents = read_if_present(folder + file);
        contents && output.store(*contents, *extension) == file)
      return;
  throw std::runtime_error(fmt::format("'{}{}' is missing or damaged", folder_of(index_path), file));
}

}  // namespace

Index merge_shards(const std::vector<std::string>& index_paths, const std::string& folder) {
  std::vector<Part> parts = read_parts(index_paths);
  Index whole{.manifest = parts[0].index.manifest,
              .plan = parts[0].index.plan,
              .entries = interleaved_entries(parts)};
  OutputFolder output(folder, whole.manifest, whole.shard);
  for (const auto& [path, index] : parts) {
    whole.has_failures |= index.has_failures;
    for (const std::string& file : index.files)
      if (whole.files.insert(file).second) copy_object(file, path, output);
  }
  output.publish(whole);
  return whole;
}

}  // namespace mezzo::cli
