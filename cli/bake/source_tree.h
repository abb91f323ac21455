// The files that a bake reads, by their paths from the manifest's folder. Compiles see only those paths, so
// where the tree lies changes no output. Each file is read once: all variants see the same text, and what the
// cache records is what was compiled, even if the file changes meanwhile.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <unordered_set>

#include "cli/bake/cache/record.h"
#include "frontend/file_source.h"

namespace mezzo::cli {

/// Safe on any thread.
class SourceTree {
 public:
  struct File {
    std::optional<frontend::FileIdentity> identity;
    std::string text;
    std::string digest;  ///< Empty when there is no file.
    std::string error;   ///< Why it cannot be read.
    std::once_flag is_loaded;
    std::atomic<bool> is_input = false;
  };

  /// `folder` is empty or ends in a slash.
  explicit SourceTree(std::string folder) : folder_(std::move(folder)) {}

  /// The path from the current folder.
  std::string outer_path(const std::string& path) const;
  /// The reverse.
  std::string inner_path(const std::string& path) const;

  /// For a Record. Messages name files by their outer paths, and have colour on a terminal.
  std::string message_form() const;

  /// Looks at a path, which makes it an input of the bake.
  const File& input(const std::string& path);
  /// Whether a record holds for the files as they are. If so, its inputs become inputs of the bake.
  bool adopt(const Record& record);
  /// In the order of their paths.
  std::vector<Named> inputs() const;

 private:
  File& file(const std::string& path);

  const std::string folder_;
  mutable std::mutex mutex_;
  std::map<std::string, File> files_;
};

/// One compile's view of the tree, which notes each path that the compile tries.
class WatchedSource final : public frontend::FileSource {
 public:
  explicit WatchedSource(SourceTree& tree) : tree_(tree) {}

  std::optional<frontend::FileIdentity> identify(const std::string& path) override {
    return look_at(path).identity;
  }
  std::string read(const std::string& path) override;

  const std::vector<Named>& inputs() const { return inputs_; }

 private:
  const SourceTree::File& look_at(const std::string& path);

  SourceTree& tree_;
  std::unordered_set<const SourceTree::File*> seen_;
  std::vector<Named> inputs_;
};

}  // namespace mezzo::cli
