// Finds and reads the files behind `#include`, and follows `#pragma once` and `#line`.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "frontend/file_source.h"
#include "frontend/options.h"
#include "ir/source.h"

namespace mezzo::frontend {

class Includes {
 public:
  Includes(SourceMap& sources, const Options& options) : sources_(sources), options_(options) {}

  /// Adds the file that the directive at `from` names, or nothing when `#pragma once` has seen it. A quoted
  /// name is first looked for beside the including file. Throws a CompileError.
  std::optional<uint16_t> open(const std::string& name, bool is_quoted, SourceLoc from);

  /// Leaves the file that `open` gave last.
  void close() { open_files_.pop_back(); }

  /// Handles a `#pragma once` in the current file.
  void include_only_once();

  /// Adds the file in which the lines after a `#line` directive lie. The line after `line` becomes
  /// `next_line`. `name` is null when the directive has none.
  uint16_t renumber(int64_t line, int64_t next_line, const char* name);

  /// The bytes of all files, counted each time that they were read.
  size_t total_bytes() const { return sources_.files[0].text.size() + included_bytes_; }

 private:
  using Identity = FileIdentity;

  std::optional<Identity> identify(const std::string& path) const {
    return options_.files ? options_.files->identify(path) : identify_file(path);
  }
  std::string read(const std::string& path) const {
    return options_.files ? options_.files->read(path) : read_source_file(path);
  }
  const std::string& path_of(uint16_t file) const;
  void check_chain(uint16_t file) const;

  SourceMap& sources_;
  const Options& options_;
  std::vector<uint16_t> open_files_ = {0};
  std::set<Identity> once_;
  size_t included_bytes_ = 0;
  size_t inclusions_ = 0;
};

}  // namespace mezzo::frontend
