// The cache on disk. A key stands for the compiler, the options and the main sources; its entry holds a
// record for each of the last few sets of includes that they resolved to.
//
// An entry is replaced in one step and read under a checksum, so no reader needs a lock. Two writers of one
// entry can lose a record, which costs a compile. Nothing that goes wrong here fails a bake.
#pragma once

#include <atomic>
#include <optional>

#include "cli/bake/cache/record.h"
#include "cli/bake/cache/space.h"

namespace mezzo::cli {

/// Safe on any thread.
class Cache {
 public:
  /// With an empty `folder`, it holds nothing.
  Cache(const std::string& folder, uint64_t size_limit);

  /// Adds this build of the compiler to the description of some work.
  std::string key_for(const Fields& work) const;

  /// Newest first.
  std::vector<Record> load(const std::string& key) const;
  /// Puts off the eviction of an entry.
  void mark_used(const std::string& key) const;
  /// `others` are the records that `load` gave.
  void store(const std::string& key, const Record& record, std::vector<Record> others);

  /// Why it stopped storing. Call this when the threads have ended.
  const std::optional<std::string>& failure() const { return failure_; }

 private:
  std::string path_of(const std::string& key) const { return folder_ + key[0] + '/' + key; }

  const std::string folder_;
  const std::string build_;
  CacheSpace space_;
  std::atomic<bool> stores_;
  std::optional<std::string> failure_;
};

}  // namespace mezzo::cli
