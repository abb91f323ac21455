// The folder that a bake fills: indexes, and under objects/ each distinct output, named by its digest.
//
// Users keep other files there too. An index is ours if it opens as one for the same manifest, and an object
// if its name is the digest of its bytes; nothing else is deleted. Objects are written before the index that
// names them, and deleted after, so a bake that is killed leaves a whole set.
#pragma once

#include <mutex>
#include <set>

#include "cli/bake/index.h"
#include "cli/io/folder.h"

namespace mezzo::cli {

class OutputFolder {
 public:
  /// Creates the folder. Throws a std::runtime_error, also when the index would replace a file that is not
  /// ours.
  OutputFolder(const std::string& folder, const std::string& manifest, Shard shard);

  const std::string& index_path() const { return index_path_; }

  /// Returns the object's path from the folder. Safe on any thread.
  std::string store(std::string_view contents, std::string_view extension);

  /// Writes the index. Unless it has failures, then deletes the objects that no index names.
  void publish(const Index& index);

  /// For the published index and each of its files, something that changes when it does.
  std::vector<Named> stamps(const Index& index) const;
  /// If nothing has changed since `stamps` were taken, makes the index new to a build tool and returns true.
  bool refresh(const std::vector<Named>& stamps) const;

 private:
  std::string stamp_of(const std::string& file) const;
  void delete_unnamed() const;

  const std::string folder_;
  const std::string index_name_;
  const std::string index_path_;
  FolderLock lock_;
  std::mutex mutex_;
  std::set<std::string> stored_;
};

/// The extension of an object, or nothing for a path that no object has.
std::optional<std::string> object_extension(std::string_view path);

}  // namespace mezzo::cli
