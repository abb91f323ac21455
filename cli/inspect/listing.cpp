#include "cli/inspect/listing.h"

#include <fmt/format.h>

#include "cli/inspect/line_diff.h"
#include "cli/io/terminal.h"
#include "ir/text.h"

namespace mezzo::cli {

Listing list_ir(const ir::Shader& shader, bool locations, bool colour) {
  Listing listing;
  listing.text =
      ir::print(shader, {.locations = locations, .colour = colour, .line_origins = &listing.origins});
  return listing;
}

Listing list_isa(const rdna2::Assembly& assembly, const std::vector<rdna2::machine::LiveRegisters>& live) {
  Listing listing;
  print_assembly(assembly, listing.text);
  for (const rdna2::Instruction& instruction : assembly.instructions)
    listing.origins.push_back(instruction.opcode == rdna2::Opcode::label ? SourceLoc() : instruction.loc);
  if (live.empty()) return listing;

  std::string text;
  const std::vector<std::string_view> lines = split_lines(listing.text);
  for (size_t i = 0; i < lines.size(); ++i) {
    const bool has_count = i < live.size() && assembly.instructions[i].opcode != rdna2::Opcode::label;
    text += has_count ? fmt::format("{:72} // live: {} v, {} s\n", lines[i], live[i].vgprs, live[i].sgprs)
                      : fmt::format("{}\n", lines[i]);
  }
  listing.text = std::move(text);
  return listing;
}

std::string interleaved(const Listing& listing, const SourceMap& sources, bool colour) {
  std::vector<std::vector<std::string_view>> source_lines;
  for (const SourceFile& file : sources.files) source_lines.push_back(split_lines(file.text));

  std::string text;
  SourceLoc shown;
  size_t index = 0;
  for (const std::string_view line : split_lines(listing.text)) {
    const SourceLoc loc = index < listing.origins.size() ? listing.origins[index++] : SourceLoc();
    if (loc.known() && loc.file < sources.files.size() &&
        (loc.line != shown.line || loc.file != shown.file)) {
      shown = loc;
      std::string_view source =
          loc.line <= source_lines[loc.file].size() ? source_lines[loc.file][loc.line - 1] : "";
      source.remove_prefix(std::min(source.size(), source.find_first_not_of(" \t")));
      // A long line may be the origin of most of the code.
      constexpr size_t most_shown = 200;
      const std::string comment =
          fmt::format("// {}:{}: {}", sources.files[loc.file].name, loc.line, source.substr(0, most_shown));
      text.append(line.substr(0, line.find_first_not_of(" \t")))
          .append(styled(printable(comment), Style::added, colour)) += '\n';
    }
    text.append(line) += '\n';
  }
  return text;
}

}  // namespace mezzo::cli
