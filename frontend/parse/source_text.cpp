#include "frontend/parse/source_text.h"

#include <fmt/format.h>
#include <glslang/Include/Common.h>

#include <algorithm>
#include <charconv>

#include "frontend/parse/limits.h"
#include "frontend/parse/parse.h"
#include "frontend/read_file.h"

namespace mezzo::frontend {
namespace {

/// No name in a `#line` directive starts with this.
constexpr char label_mark = '\x01';

SourceLoc line_at(std::string_view text, size_t offset, uint16_t file) {
  return {uint32_t(std::ranges::count(text.substr(0, offset), '\n') + 1), 1, file};
}

size_t end_of_continued_line(std::string_view text, size_t at) {
  while ((at = text.find('\n', at)) != text.npos) {
    const std::string_view before = text.substr(0, at);
    if (!before.ends_with('\\') && !before.ends_with("\\\r")) return at;
    ++at;
  }
  return text.size();
}

/// glslang evaluates a condition by recursion, and follows a chain of `#elif` likewise.
void check_directives(std::string_view text, uint16_t file) {
  if (text.size() <= limits::directive_bytes) return;
  size_t elifs = 0;
  for (size_t start = 0, end = 0; (start = text.find('#', end)) != text.npos;) {
    end = end_of_continued_line(text, start);
    const std::string_view directive = text.substr(start, end - start);
    if (directive.size() > limits::directive_bytes)
      throw CompileError(
          line_at(text, start, file),
          fmt::format("directive is longer than the limit of {} KiB", limits::directive_bytes >> 10));
    if (directive.contains("elif") && ++elifs > limits::elif_directives)
      throw CompileError(line_at(text, start, file),
                         fmt::format("more than the limit of {} #elif directives", limits::elif_directives));
  }
}

}  // namespace

void prepare_text(SourceMap& sources, uint16_t file) {
  std::string& text = sources.files[file].text;
  const auto refuse = [&](const std::string& why) {
    text.clear();  // It would be of no use under the message.
    throw CompileError({1, 1, file}, why);
  };
  if (text.size() > limits::file_bytes)
    refuse(fmt::format("the file is larger than the limit of {} MiB", limits::file_bytes >> 20));
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
    refuse("the file is UTF-16; save it as UTF-8");
  // Text that was written out of a C string can end in its terminator.
  text.erase(text.find_last_not_of('\0') + 1);
  if (text.contains('\0')) refuse("the file is binary, not GLSL source");
  drop_byte_order_mark(text);
  check_directives(text, file);
  text.reserve(sizeof text);  // Shorter strings can lie inside the object.
}

std::string file_label(uint16_t file) { return label_mark + std::to_string(file); }

std::optional<uint16_t> labelled_file(std::string_view text) {
  if (!text.starts_with(label_mark)) return std::nullopt;
  uint16_t file = 0;
  std::from_chars(text.data() + 1, text.data() + text.size(), file);
  return file;
}

SourceLoc locate(const glslang::TSourceLoc& loc) {
  if (loc.line <= 0) return {};
  const uint16_t file = loc.name ? labelled_file(*loc.name).value_or(0) : 0;
  return {uint32_t(loc.line), uint16_t(std::clamp<int>(loc.column, 1, UINT16_MAX)), file};
}

}  // namespace mezzo::frontend
