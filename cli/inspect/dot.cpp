#include "cli/inspect/dot.h"

#include <fmt/format.h>

#include "cli/inspect/line_diff.h"
#include "ir/text.h"

namespace mezzo::cli {
namespace {

using namespace ir;

std::string label_line(std::string_view line) {
  line.remove_prefix(std::min(line.size(), line.find_first_not_of(' ')));
  if (line.ends_with(" {")) line.remove_suffix(2);
  std::string escaped;
  for (const char c : line)
    escaped += c == '"' || c == '\\' ? std::string{'\\', c} : c == '&' ? "&amp;" : std::string{c};
  return escaped + "\\l";
}

}  // namespace

// A box is named after its first instruction, which follows a marker.
std::string control_flow_graph(const Shader& shader) {
  std::vector<size_t> lines_of_entry;
  const std::string text = print(shader, {.entry_lines = &lines_of_entry});
  const std::vector<std::string_view> lines = split_lines(text);
  const Function& function = shader.entry();

  std::string graph = "digraph shader {\n  node [shape=box, fontname=monospace, fontsize=10];\n", label;
  Id box = 0;
  const auto arrow = [&](Id marker, std::string_view attributes) {
    graph += fmt::format("  b{} -> b{}{};\n", box, marker + 1, attributes);
  };
  for (Id id = 0; id < function.size(); ++id) {
    const Op op = function[id].op;
    if (op == Op::else_ || op == Op::end_if || op == Op::end_loop) {
      box = id + 1;
      continue;
    }
    label += label_line(lines[lines_of_entry[id]]);
    if (op != Op::if_ && op != Op::loop && !has(op, property::jump)) continue;
    graph += fmt::format("  b{} [label=\"{}\"];\n", box, label);
    label.clear();
    if (op == Op::if_) {
      arrow(id, " [label=true]");
      arrow(function.else_of(id), " [label=false]");
    } else if (op != Op::return_) {
      arrow(op == Op::loop ? id : function.target_of(id),
            op == Op::repeat ? " [style=dashed, constraint=false]" : "");
    }
    box = id + 1;
  }
  return graph + "}\n";
}

}  // namespace mezzo::cli
