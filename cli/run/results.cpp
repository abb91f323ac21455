// Prints and draws results.
#include "cli/run/results.h"

#include <fmt/format.h>

#include "cli/run/values.h"

namespace mezzo::cli {
namespace {

using exec::Place;
using ir::Mode;

/// `gl_PerVertex` declares built-ins that most shaders never write.
bool is_shown_output(const exec::Interface& interface, const exec::Result& result, const Place& root,
                     uint32_t invocation) {
  if (interface.mode(root) != Mode::output) return false;
  const auto is_written = [&](const Place& leaf) {
    return !interface.output(result, leaf, invocation).undefined;
  };
  return !root.name.starts_with("gl_") || std::ranges::any_of(interface.leaves(root), is_written);
}

bool is_shown_buffer(const exec::Interface& interface, const Place& root) {
  const Mode mode = interface.mode(root);
  return (mode == Mode::storage || mode == Mode::atomic_counter) && !root.qualifiers.readonly &&
         !interface.shader().variables[root.pointer.variable].unchanging;
}

/// Named values, in either form.
struct ResultListing {
  bool as_json;
  std::string indent;
  std::string text;

  void add(std::string_view name, const std::string& value) {
    text += as_json ? fmt::format("{}\"{}\": {}", text.empty() ? "" : ", ", name, value)
                    : fmt::format("{}{} = {}\n", indent, name, value);
  }
};

std::string show_invocation(const exec::Interface& interface, const exec::Result& result, uint32_t invocation,
                            ResultListing listing) {
  if (!result.discarded.empty() && result.discarded[invocation])
    return listing.as_json ? "\"discarded\": true" : listing.indent + "discarded\n";
  for (const Place& root : interface.roots())
    if (is_shown_output(interface, result, root, invocation))
      listing.add(root.name, show_place(interface, result, root, invocation));
  return listing.text;
}

}  // namespace

std::string show_results(const exec::Interface& interface, const exec::Job& job, const exec::Result& result,
                         bool as_json) {
  const uint32_t count = job.invocation_count(), width = job.fragments.width;
  const bool is_vertex = job.stage == Stage::vertex;
  ResultListing all{as_json};
  if (count == 1) all.text = show_invocation(interface, result, 0, all);
  std::string list;
  for (uint32_t index = 0; count > 1 && index < count; ++index) {
    const std::string shown = show_invocation(interface, result, index, {as_json, "  "});
    if (as_json)
      list += fmt::format("{}{{{}}}", index ? ", " : "", shown);
    else
      all.text += is_vertex ? fmt::format("vertex {}\n{}", index, shown)
                            : fmt::format("pixel {}, {}\n{}", index % width, index / width, shown);
  }
  if (!list.empty()) all.add(is_vertex ? "vertices" : "pixels", '[' + list + ']');
  for (const Place& root : interface.roots())
    if (is_shown_buffer(interface, root)) all.add(root.name, show_place(interface, result, root, 0));
  return as_json ? '{' + all.text + "}\n" : all.text;
}

Place find_drawable(const exec::Interface& interface, const exec::Job& job, std::string_view name) {
  std::optional<Place> best;
  const auto rank = [&](const Place& leaf) {
    return std::pair(leaf.qualifiers.location, leaf.qualifiers.readonly);
  };
  for (const Place& root : interface.roots()) {
    if (interface.mode(root) != Mode::output && interface.mode(root) != Mode::resource) continue;
    for (const Place& leaf : interface.leaves(root, job.resources)) {
      const bool is_colour = job.stage == Stage::fragment && interface.mode(leaf) == Mode::output &&
                             !leaf.is_built_in() && leaf.qualifiers.index != 1;
      const bool is_named = name.empty() || leaf.name == name || root.name == name;
      if (is_named && (is_colour || interface.type(leaf).image.storage) &&
          (!best || rank(leaf) < rank(*best)))
        best = leaf;
    }
  }
  if (best) return *best;
  throw CompileError({}, "the shader has no colour output or storage image " +
                             (name.empty() ? "to draw" : fmt::format("named '{}'", name)));
}

Picture draw(const exec::Interface& interface, const exec::Job& job, const exec::Result& result,
             const Place& drawable) {
  if (interface.mode(drawable) == Mode::resource)
    return picture_of(*result.resources.image(interface.layout().slot(drawable.pointer)));
  return picture_of(job.fragments, result, drawable.qualifiers.location,
                    exec::number_kind(interface.type(drawable)));
}

}  // namespace mezzo::cli
