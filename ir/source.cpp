#include "ir/source.h"

namespace mezzo {

std::string_view SourceMap::line_text(SourceLoc loc) const {
  if (!loc.known() || loc.file >= files.size()) return {};
  const Renumbering origin = files[loc.file].renumbered.value_or(Renumbering{loc.file, 0});
  std::string_view rest = files[origin.file].text;
  for (int64_t line = 1; line < loc.line + origin.shift; ++line) {
    const size_t end = rest.find('\n');
    if (end == rest.npos) return {};
    rest.remove_prefix(end + 1);
  }
  return rest.substr(0, rest.find_first_of("\r\n"));
}

}  // namespace mezzo
