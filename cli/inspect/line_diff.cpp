// Patience diff: lines that occur once in each text anchor the match. Nearly every line of SSA is such a
// line, and the time stays n log n when a pass rewrites everything, where a shortest-edit search would be
// quadratic.
#include "cli/inspect/line_diff.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "cli/io/terminal.h"

namespace mezzo::cli {
namespace {

using Lines = std::vector<std::string_view>;
constexpr size_t context_lines = 2;

struct Position {
  size_t before = 0;
  size_t after = 0;
};

struct Change {
  Position begin, end;
};

// The longest run of unique lines that keeps its order, then the ends of the texts.
std::vector<Position> find_anchors(const Lines& before, const Lines& after) {
  struct Seen {
    size_t times_before = 0, times_after = 0, place_after = 0;
  };
  std::unordered_map<std::string_view, Seen> seen;
  for (std::string_view line : before) ++seen[line].times_before;
  for (size_t i = 0; i < after.size(); ++i) ++seen[after[i]].times_after, seen[after[i]].place_after = i;

  struct Card {
    Position position;
    size_t previous;
  };
  std::vector<Card> cards;
  std::vector<size_t> pile_tops;
  for (size_t i = 0; i < before.size(); ++i) {
    const Seen& line = seen[before[i]];
    if (line.times_before != 1 || line.times_after != 1) continue;
    auto pile = std::ranges::lower_bound(pile_tops, line.place_after, {},
                                         [&](size_t card) { return cards[card].position.after; });
    cards.push_back({{i, line.place_after}, pile == pile_tops.begin() ? SIZE_MAX : pile[-1]});
    if (pile == pile_tops.end()) pile = pile_tops.insert(pile, 0);
    *pile = cards.size() - 1;
  }
  std::vector<Position> anchors{{before.size(), after.size()}};
  for (size_t card = pile_tops.empty() ? SIZE_MAX : pile_tops.back(); card != SIZE_MAX;
       card = cards[card].previous)
    anchors.push_back(cards[card].position);
  std::ranges::reverse(anchors);
  return anchors;
}

std::vector<Change> find_changes(const Lines& before, const Lines& after) {
  std::vector<Change> changes;
  Position begin;
  for (const Position anchor : find_anchors(before, after)) {
    Position end = anchor;
    const auto both_have_lines = [&] { return begin.before < end.before && begin.after < end.after; };
    while (both_have_lines() && before[begin.before] == after[begin.after]) ++begin.before, ++begin.after;
    while (both_have_lines() && before[end.before - 1] == after[end.after - 1]) --end.before, --end.after;
    if (begin.before < end.before || begin.after < end.after) changes.push_back({begin, end});
    begin = {anchor.before + 1, anchor.after + 1};
  }
  return changes;
}

}  // namespace

Lines split_lines(std::string_view text) {
  Lines lines;
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    lines.push_back(line.ends_with('\r') ? line.substr(0, line.size() - 1) : line);
  }
  return lines;
}

std::string line_diff(std::string_view before_text, std::string_view after_text, bool colour) {
  const Lines before = split_lines(before_text), after = split_lines(after_text);
  const std::vector<Change> changes = find_changes(before, after);
  std::string out;
  const auto show = [&](const Lines& lines, size_t begin, size_t end, char sign, Style style) {
    for (size_t i = begin; i < end; ++i) out += styled(sign + std::string(lines[i]), style, colour) + '\n';
  };
  for (size_t first = 0, last = 0; first < changes.size(); first = ++last) {
    while (last + 1 < changes.size() &&
           changes[last + 1].begin.before - changes[last].end.before <= 2 * context_lines)
      ++last;
    const Position begin = changes[first].begin, end = changes[last].end;
    const size_t lead = std::min(context_lines, begin.before),
                 trail = std::min(context_lines, before.size() - end.before);
    out += styled(fmt::format("@@ -{},{} +{},{} @@", begin.before - lead + 1,
                              end.before - begin.before + lead + trail, begin.after - lead + 1,
                              end.after - begin.after + lead + trail),
                  Style::note, colour) +
           '\n';
    size_t shown = begin.before - lead;
    for (size_t i = first; i <= last; shown = changes[i++].end.before) {
      show(before, shown, changes[i].begin.before, ' ', Style::plain);
      show(before, changes[i].begin.before, changes[i].end.before, '-', Style::removed);
      show(after, changes[i].begin.after, changes[i].end.after, '+', Style::added);
    }
    show(before, shown, shown + trail, ' ', Style::plain);
  }
  return out;
}

}  // namespace mezzo::cli
