#include "frontend/parse/includes.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <unordered_set>

#include "frontend/parse/limits.h"
#include "frontend/parse/parse.h"
#include "frontend/parse/source_text.h"
#include "frontend/read_file.h"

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

std::optional<Includes::Identity> Includes::identify(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return Identity(status.st_dev, status.st_ino);
}

const std::string& Includes::path_of(uint16_t file) const {
  const SourceFile& source = sources_.files[file];
  return source.renumbered ? sources_.files[source.renumbered->file].name : source.name;
}

/// A file may include itself behind a guard, so a cycle is an error only once it has reached the limit.
void Includes::check_depth(const std::string& path, SourceLoc from) const {
  std::vector<SourceLoc> directives;
  for (SourceLoc at = from; at.known(); at = sources_.files[at.file].included_from) directives.push_back(at);
  if (directives.size() <= limits::include_depth) return;

  std::ranges::reverse(directives);
  std::vector<std::optional<Identity>> chain;
  for (const SourceLoc directive : directives) {
    chain.push_back(identify(path_of(directive.file)));
    const size_t first = std::ranges::find(chain, chain.back()) - chain.begin();
    if (first + 1 == chain.size()) continue;
    std::string cycle = path_of(directives[first].file);
    for (size_t i = first + 1; i < chain.size(); ++i) cycle += " -> " + path_of(directives[i].file);
    throw CompileError(directives[chain.size() - 2], "#include cycle: " + cycle);
  }
  throw CompileError(
      from, fmt::format("'{}' is nested past the include depth limit of {}", path, limits::include_depth));
}

std::optional<uint16_t> Includes::open(const std::string& name, bool is_quoted, SourceLoc from) {
  for (const std::string& path : candidates(name, is_quoted ? &path_of(from.file) : nullptr, options_)) {
    const std::optional<Identity> identity = identify(path);
    if (!identity) continue;
    if (once_.contains(*identity)) return std::nullopt;
    check_depth(path, from);
    if (++inclusions_ > limits::inclusions)
      throw CompileError(from, fmt::format("more than the limit of {} inclusions", limits::inclusions));
    try {
      sources_.files.push_back({path, read_file(path == "-" ? "./-" : path, limits::file_bytes), from});
    } catch (const std::runtime_error& error) {
      throw CompileError(from, error.what());
    }
    included_bytes_ += sources_.files.back().text.size();
    if (total_bytes() > limits::total_bytes)
      throw CompileError(from, fmt::format("the source and its includes pass the limit of {} MiB",
                                           limits::total_bytes >> 20));
    const auto file = uint16_t(sources_.files.size() - 1);
    prepare_text(sources_, file);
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
