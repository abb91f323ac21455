// A source of included files to use in place of the disk. With it, a batch reads each file once and learns
// what a compile looked for.
#pragma once

#include "frontend/read_file.h"

namespace mezzo::frontend {

class FileSource {
 public:
  /// As `identify_file`.
  virtual std::optional<FileIdentity> identify(const std::string& path) = 0;
  /// As `read_source_file`.
  virtual std::string read(const std::string& path) = 0;

 protected:
  ~FileSource() = default;
};

}  // namespace mezzo::frontend
