// Source files and positions in them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mezzo {

/// A position in a SourceMap. Lines and columns count from 1; 0 means unknown.
struct SourceLoc {
  uint32_t line = 0;
  uint16_t column = 0;
  uint16_t file = 0;

  bool known() const { return line != 0; }
  bool operator==(const SourceLoc&) const = default;
};

/// The effect of a `#line` directive: line N under the new numbering is line N + `shift` of `file`.
struct Renumbering {
  uint16_t file = 0;
  int64_t shift = 0;
};

struct SourceFile {
  std::string name;
  std::string text;         ///< Empty when `renumbered`.
  SourceLoc included_from;  ///< Unknown for the main file.
  std::optional<Renumbering> renumbered;
};

/// The files of one compile. File 0 is the main one.
struct SourceMap {
  std::vector<SourceFile> files;

  /// The text of the line at `loc`, without its line end; empty when there is none.
  std::string_view line_text(SourceLoc loc) const;
};

}  // namespace mezzo
