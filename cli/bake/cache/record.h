// What the cache remembers of a piece of work, and its form on disk.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mezzo::cli {

/// Strings joined so that they can be told apart again.
class Fields {
 public:
  Fields& operator<<(std::string_view field);
  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

struct Named {
  std::string name;
  std::string contents;

  bool operator==(const Named&) const = default;
};

struct Record {
  /// Each path that the work looked at, with the digest of the file there; empty where there was none.
  std::vector<Named> inputs;
  std::vector<Named> outputs;
  std::string messages;
  /// What the text of `messages` depends on, besides the work itself.
  std::string message_form;
};

/// The bytes of a cache entry, under a checksum that also covers the `key`.
std::string encode_records(std::string_view key, std::span<const Record> records);

/// Empty unless `bytes` are just what `encode_records` gave for this key.
std::vector<Record> decode_records(std::string_view key, std::string_view bytes);

}  // namespace mezzo::cli
