#include "frontend/parse/includes.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "frontend/parse/limits.h"
#include "frontend/parse/parse.h"
#include "frontend/parse/source_text.h"

namespace mezzo::frontend {
namespace {

std::vector<std::string> candidates(const std::string& name, const std::string* beside,
                                    const Options& options) {
  if (name.starts_with('/')) return {name};
  std::vector<std::string> paths;
  if (beside) paths.push_back(beside->substr(0, beside->rfind('/') + 1) + name);
  for (const std::string& folder : options.include_folders)
    paths.push_back(folder.empty() || folder.ends_with('/') ? folder + name : folder + '/' + name);
  return paths;
}

}  // namespace

const std::string& Includes::path_of(uint16_t file) const {
  const SourceFile& source = sources_.files[file];
  return source.renumbered ? sources_.files[source.renumbered->file].name : source.name;
}

/// A file may include itself behind a guard, so a cycle is an error only when nothing can end it: the file
/// has no conditional, or repeats its `#version`, or the depth limit is reached.
void Includes::check_chain(uint16_t file) const {
  std::vector<uint16_t> chain = {file};
  while (sources_.files[chain.back()].included_from.known())
    chain.push_back(sources_.files[chain.back()].included_from.file);
  std::ranges::reverse(chain);
  const std::string& text = sources_.files[file].text;
  const bool is_too_deep = chain.size() > limits::include_depth + 1;
  const bool is_unguarded = !text.contains("if") || text.starts_with("#version");
  if (!is_too_deep && (!is_unguarded || !text.contains("include"))) return;

  std::vector<std::optional<Identity>> identities;
  for (const uint16_t each : chain) {
    identities.push_back(identify(path_of(each)));
    const size_t first = std::ranges::find(identities, identities.back()) - identities.begin();
    if (first + 1 == identities.size() || (!is_too_deep && each != file)) continue;
    std::string cycle = path_of(chain[first]);
    for (size_t i = first + 1; i < identities.size(); ++i) cycle += " -> " + path_of(chain[i]);
    throw CompileError(sources_.files[each].included_from, "#include cycle: " + cycle);
  }
  if (is_too_deep)
    throw CompileError(sources_.files[file].included_from,
                       fmt::format("includes are nested past the depth limit of {}", limits::include_depth));
}

std::optional<uint16_t> Includes::open(const std::string& name, bool is_quoted, SourceLoc from) {
  for (const std::string& path : candidates(name, is_quoted ? &path_of(from.file) : nullptr, options_)) {
    const std::optional<Identity> identity = identify(path);
    if (!identity) continue;
    if (once_.contains(*identity)) return std::nullopt;
    if (++inclusions_ > limits::inclusions)
      throw CompileError(from, fmt::format("more than the limit of {} inclusions", limits::inclusions));
    try {
      sources_.files.push_back({path, read(path), from});
    } catch (const std::runtime_error& error) {
      throw CompileError(from, error.what());
    }
    included_bytes_ += sources_.files.back().text.size();
    if (total_bytes() > limits::total_bytes)
      throw CompileError(from, fmt::format("the source and its includes pass the limit of {} MiB",
                                           limits::total_bytes >> 20));
    const auto file = uint16_t(sources_.files.size() - 1);
    prepare_text(sources_, file);
    check_chain(file);
    open_files_.push_back(file);
    return file;
  }
  throw CompileError(from, fmt::format("cannot find the include file '{}'", name));
}

void Includes::include_only_once() {
  if (const auto identity = identify(path_of(open_files_.back()))) once_.insert(*identity);
}

uint16_t Includes::renumber(int64_t line, int64_t next_line, const char* name) {
  uint16_t& file = open_files_.back();
  // Past this many, lines keep their new numbers but are shown in the file of the last directive.
  if (sources_.files.size() - inclusions_ >= UINT16_MAX - limits::inclusions) return file;
  const SourceFile& outer = sources_.files[file];
  Renumbering origin = outer.renumbered.value_or(Renumbering{file, 0});
  origin.shift += line + 1 - next_line;
  SourceFile renumbered{name ? name : outer.name, "", outer.included_from, origin};
  sources_.files.push_back(std::move(renumbered));
  return file = uint16_t(sources_.files.size() - 1);
}

std::vector<std::string> included_files(const SourceMap& sources) {
  std::vector<std::string> paths;
  std::unordered_set<std::string_view> seen;
  for (const SourceFile& file : sources.files)
    if (file.included_from.known() && !file.renumbered && seen.insert(file.name).second)
      paths.push_back(file.name);
  return paths;
}

}  // namespace mezzo::frontend
