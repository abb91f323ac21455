// The man page, in roff.
#include <fmt/format.h>

#include <algorithm>

#include "cli/manual/manual.h"

namespace mezzo::cli {
namespace {

constexpr std::string_view closing_sections = R"(.SH ENVIRONMENT
.TP
.B MEZZO_CACHE_DIR
The cache of \fBmezzo bake\fR. The default is \fImezzo\fR under \fBXDG_CACHE_HOME\fR, or under \fI~/.cache\fR.
.SH EXIT STATUS
0 for success, 1 for a fault in the input or in reading or writing a file, and 2 for wrong usage.
.SH SEE ALSO
.BR glslc (1),
and the pages in \fIshare/doc/mezzo\fR.
)";

/// A line that roff takes as text, whatever it starts with.
std::string text_line(std::string_view text) { return "\\&" + escaped(text, "\\-") + '\n'; }

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  for (size_t at = 0, end = 0; at < text.size(); at = end + 1) {
    end = std::min(text.find('\n', at), text.size());
    lines.push_back(text.substr(at, end - at));
  }
  return lines;
}

std::string synopsis(std::string_view usage) {
  std::string text;
  for (const std::string_view line : lines_of(usage))
    text += text_line(line.substr(line.find_first_not_of(' '))) + ".br\n";
  return text;
}

/// Indented lines are tables, and keep their shape.
std::string paragraphs(std::string_view description) {
  std::string text;
  for (const std::string_view line : lines_of(description))
    text += line.empty() ? ".PP\n" : line[0] == ' ' ? ".nf\n" + text_line(line) + ".fi\n" : text_line(line);
  return text;
}

/// Those that the compile command has too are only named.
std::string option_list(const Description& command, const Description* compile) {
  std::string text, shared;
  for (const Description::Entry& option : command.options) {
    const auto is_same = [&](const Description::Entry& other) {
      return other.spelling == option.spelling && other.help == option.help;
    };
    if (compile && std::ranges::any_of(compile->options, is_same))
      shared += ' ' + option.name;
    else
      text += ".TP\n.B\n" + text_line(option.spelling) + text_line(option.help);
  }
  return shared.empty() ? text : text + ".PP\n" + text_line("Also, as under OPTIONS:" + shared);
}

}  // namespace

std::string man_page(const Manual& manual) {
  std::string text = ".TH MEZZO 1 \"\" mezzo \"User Commands\"\n.nh\n.ad l\n";
  text += ".SH NAME\nmezzo \\- offline GLSL compiler for SPIR\\-V and AMD RDNA2\n.SH SYNOPSIS\n";
  for (const CommandManual& command : manual) text += synopsis(command.description.usage);
  const Description& compile = manual[0].description;
  text += fmt::format(".SH DESCRIPTION\n{}.SH OPTIONS\n{}.SH COMMANDS\n", paragraphs(compile.text),
                      option_list(compile, nullptr));
  for (const auto& [name, summary, description] : std::span(manual).subspan(1))
    text += fmt::format(".SS mezzo {}\n{}{}", name, paragraphs(description.text),
                        option_list(description, &compile));
  return text.append(closing_sections);
}

}  // namespace mezzo::cli
