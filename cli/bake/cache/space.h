// Keeps a cache folder within its size.
//
// Processes share a tally in a file, and add to it before they write, so a kill can only make it too high.
// When it reaches the limit, the folder is measured and the entries that were used longest ago go.
#pragma once

#include <cstdint>
#include <mutex>
#include <string>

namespace mezzo::cli {

class CacheSpace {
 public:
  /// `folder` ends in a slash.
  CacheSpace(std::string folder, uint64_t limit) : folder_(std::move(folder)), limit_(limit) {}

  /// Makes room for a file. Returns false if it is too large to be worth keeping. Throws a
  /// std::runtime_error.
  bool reserve(uint64_t bytes);

 private:
  void add_to_tally(uint64_t bytes);
  uint64_t evict_down_to(uint64_t bytes) const;

  const std::string folder_;
  const uint64_t limit_;
  std::mutex mutex_;
  uint64_t allowance_ = 0;  ///< In the tally, and not yet used.
};

}  // namespace mezzo::cli
