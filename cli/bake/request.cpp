#include "cli/bake/request.h"

#include <cstdlib>

namespace mezzo::cli {
namespace {

using Text = const std::string&;

constexpr std::string_view description =
    "Compiles every variant of the shaders and programs in a TOML manifest, and writes each distinct\n"
    "output once, with an index and a dependency file. Compile options given here follow the manifest's.\n"
    "With --merge, joins the indexes of shards, and their outputs, into the folder named by -o.";

std::string from_environment(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

void choose_default_cache(BakeRequest& request) {
  request.cache = from_environment("MEZZO_CACHE_DIR");
  request.cache_was_named = !request.cache.empty();
  if (request.cache_was_named) return;
  if (const std::string caches = from_environment("XDG_CACHE_HOME"); caches.starts_with('/'))
    request.cache = caches + "/mezzo";
  else if (const std::string home = from_environment("HOME"); home.starts_with('/'))
    request.cache = home + "/.cache/mezzo";
}

Shard parse_shard(Text text) {
  const size_t slash = text.find('/');
  if (slash == text.npos) throw UsageError("expected I/N, such as 1/4");
  const int64_t count = parse_integer(text.substr(slash + 1), 1, bake_limits::variants);
  return {uint32_t(parse_integer(text.substr(0, slash), 1, count)), uint32_t(count)};
}

uint64_t parse_size(std::string_view text) {
  const size_t unit = text.empty() ? text.npos : std::string_view("KMG").find(text.back());
  if (unit == text.npos) throw UsageError("expected a number and K, M or G, such as 500M");
  return uint64_t(parse_integer(text.substr(0, text.size() - 1), 1, INT32_MAX)) << 10 * (unit + 1);
}

Text path_of(Text text) {
  if (text.empty()) throw UsageError("the path is empty");
  return text;
}

std::vector<Option> bake_options(BakeRequest& request) {
  return {
      {"-o", "FOLDER", "where the outputs go; default: the manifest's 'output'",
       [&](Text path) { request.output = path_of(path); }},
      {"-j", "N", "threads; default: one for each core",
       [&](Text text) { request.threads = parse_integer(text, 1, 4096); }},
      {"-q", "", "show no progress and no summary", [&](Text) { request.is_quiet = true; }},
      {"--list", "", "only list the variants", [&](Text) { request.only_lists = true; }},
      {"--shard", "I/N", "bake the Ith of N parts, from 1",
       [&](Text text) { request.shard = parse_shard(text); }},
      {"--merge", "", "join the indexes of all shards", [&](Text) { request.merges = true; }},
      {"-MF", "FILE", "the dependency file; default: the index, with .d added",
       [&](Text path) { request.depfile = path_of(path); }},
      {"-MT", "TARGET", "the target of its rule, as it is to be written; default: the index",
       [&](Text text) { request.dependency_target = text; }},
      {"--cache", "FOLDER", "default: $MEZZO_CACHE_DIR, else ~/.cache/mezzo",
       [&](Text path) {
         request.cache = path_of(path);
         request.cache_was_named = true;
       }},
      {"--cache-size", "SIZE", "its limit, such as 500M; default: 1G",
       [&](Text text) { request.cache_size = parse_size(text); }},
      {"--no-cache", "", "neither read nor write the cache", [&](Text) { request.cache.clear(); }},
  };
}

}  // namespace

std::optional<BakeRequest> parse_bake_request(Arguments arguments) {
  BakeRequest request;
  choose_default_cache(request);
  CommandLine command{"mezzo bake [options] MANIFEST\n       mezzo bake --merge -o FOLDER INDEX...",
                      description, bake_options(request), [&](Text path) { request.inputs.push_back(path); }};
  add_recording_options(command.options, request.options);
  if (!parse_arguments(command, arguments)) return std::nullopt;

  if (!request.merges && request.inputs.size() != 1) throw UsageError("bake takes one manifest; try --help");
  if (request.merges && (request.inputs.empty() || !request.output))
    throw UsageError("--merge needs indexes, and -o");
  if (request.merges &&
      (!request.options.empty() || request.shard.count > 1 || request.depfile || request.only_lists))
    throw UsageError("--merge takes no compile options, --shard, --list or -MF");
  return request;
}

}  // namespace mezzo::cli
