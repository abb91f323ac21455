// The report of `--suggest`.
#include <fmt/format.h>

#include "cli/precision/report/report.h"
#include "cli/precision/report/text.h"

namespace mezzo::cli {
namespace {

std::string gain_text(const rdna2::Statistics& before, const rdna2::Statistics& after) {
  std::vector<std::string> changes;
  const auto add = [&](uint32_t from, uint32_t to, std::string_view noun) {
    if (from != to)
      changes.push_back((to < from ? '-' : '+') + counted(std::max(from, to) - std::min(from, to), noun));
  };
  add(before.instructions, after.instructions, "instruction");
  add(before.vgprs, after.vgprs, "VGPR");
  return changes.empty() ? "nothing" : short_list(changes);
}

std::string paying_text(const Subject& subject, const Suggestions& found, bool colour) {
  const rdna2::Statistics &present = *found.present.statistics, &suggested = *found.suggested.statistics;
  std::vector<std::vector<std::string>> rows{{"make mediump", "declared", "alone", "after the others"}};
  for (const Suggestion& suggestion : found.paying) {
    const frontend::PrecisionDeclaration& declaration = subject.report().declarations[suggestion.declaration];
    rows.push_back({declaration_name(declaration), line_name(subject.sources(), declaration.name.loc),
                    gain_text(present, suggestion.alone), gain_text(suggestion.without, suggested)});
  }
  return table_text(rows, 4, colour) + '\n' + gain_table(present, "now", suggested, "with all", colour) +
         '\n' + error_table(found.errors, colour) + '\n';
}

std::string names_text(const Subject& subject, std::string_view label, const DeclarationSet& set) {
  std::vector<std::string> names;
  for (const uint32_t index : set) {
    const frontend::PrecisionDeclaration& declaration = subject.report().declarations[index];
    names.push_back(fmt::format("{} ({})", declaration_name(declaration),
                                line_name(subject.sources(), declaration.name.loc)));
  }
  return set.empty() ? "" : fmt::format("  {}: {}\n", label, short_list(names));
}

std::string verdict(const Subject& subject, const Suggestions& found) {
  if (!subject.language().has_precision()) return "precision qualifiers mean nothing in desktop OpenGL";
  if (!found.present.statistics)
    return "there is no ISA to measure gains in: " + printable(found.present.obstacle);
  if (found.paying.empty()) return "no highp declaration would gain from being mediump within the tolerance";
  return fmt::format("{} could be mediump: {}", counted(found.paying.size(), "declaration"),
                     gain_text(*found.present.statistics, *found.suggested.statistics));
}

}  // namespace

std::string suggestions_text(const Subject& subject, const Suggestions& found, bool colour) {
  std::string text =
      fmt::format("{}: {}\n", styled(printable(subject.sources().files[0].name), Style::strong, colour),
                  verdict(subject, found));
  if (found.fails_already)
    text += "  The shader fails --check already, so changes were compared with its present 16-bit results.\n";
  if (!found.paying.empty()) text += '\n' + paying_text(subject, found, colour);
  text += names_text(subject,
                     found.present.statistics ? "Within the tolerance, but no gain" : "Within the tolerance",
                     found.idle);
  text += names_text(subject, "Past the tolerance", found.needed);
  if (!found.paying.empty() && !found.unranged_inputs.empty())
    text += fmt::format(
        "  This holds only if these stay within 0 to 1, or integers within 3; --range says otherwise: {}\n",
        short_list(found.unranged_inputs));
  return text;
}

}  // namespace mezzo::cli
