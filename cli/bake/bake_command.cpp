// `mezzo bake`: compiles the variants of a manifest on all cores.
//
// The cache serves at two levels. A record for the whole bake ends a repeat after one look at each input and
// output; failing that, each variant has its own.
#include <fmt/format.h>

#include <filesystem>

#include "cli/bake/build_variant.h"
#include "cli/bake/merge.h"
#include "cli/bake/output_folder.h"
#include "cli/bake/report.h"
#include "cli/bake/request.h"
#include "cli/commands.h"
#include "cli/driver/parallel.h"
#include "cli/io/depfile.h"
#include "cli/io/diagnostic_text.h"
#include "cli/io/output.h"
#include "frontend/read_file.h"

namespace mezzo::cli {
namespace {

namespace fs = std::filesystem;

std::string file_name(const std::string& path) { return path.substr(folder_of(path).size()); }

void summarize(const BakeRequest& request, const std::string& index, std::string_view summary) {
  if (!request.is_quiet) write_output("-", fmt::format("{}: {}\n", index, summary));
}

/// Build tools drop `folder/..` from a path unseen, which is wrong where the folder is a link.
std::string for_build_tools(const std::string& path) {
  const size_t last_parent = path.rfind("/../");
  if (last_parent == path.npos || fs::exists(fs::path(path).lexically_normal())) return path;
  return fs::canonical(path.substr(0, last_parent + 3)).string() + path.substr(last_parent + 3);
}

class Bake {
 public:
  Bake(const BakeRequest& request, const Manifest& manifest, SourceTree& tree)
      : request_(request),
        manifest_(manifest),
        manifest_name_(file_name(request.inputs[0])),
        tree_(tree),
        options_(request.options),
        output_(request.output.value_or(tree.outer_path(manifest.output)), manifest_name_, request.shard),
        cache_(request.cache, request.cache_size) {
    for (OptionUse& use : options_)
      if (use.path != OptionUse::Path::none) use.value = tree.inner_path(use.value);
  }

  bool run() {
    const std::string key = cache_.key_for(describe());
    for (const Record& last : cache_.load(key)) {
      if (!tree_.adopt(last) || !output_.refresh(last.outputs)) continue;
      cache_.mark_used(key);
      write_messages(last.messages);
      write_depfile();
      summarize(request_, output_.index_path(), "up to date");
      return true;
    }
    return bake_variants(key);
  }

 private:
  Fields describe() const {
    Fields work;
    work << "bake" << fs::absolute(request_.inputs[0]).string()
         << fs::absolute(output_.index_path()).string();
    for (const OptionUse& use : options_) work << use.name << use.value;
    return work;
  }

  bool bake_variants(const std::string& key) {
    const std::vector<Variant> variants = list_variants(manifest_, request_.shard);
    Index index{manifest_name_, plan_digest(manifest_, options_), request_.shard,
                std::vector<std::string>(variants.size())};
    BakeReport report(variants, !request_.is_quiet);
    std::mutex mutex;
    for_each_in_parallel(variants.size(), request_.threads ? request_.threads : usable_cores(),
                         [&](size_t number) {
                           const std::vector<Named> files = bake_variant(variants[number], number, report);
                           index.entries[number] = index_entry(variants[number], files);
                           const std::lock_guard lock(mutex);
                           for (const Named& file : files) index.files.insert(file.contents);
                         });
    index.has_failures = report.count(Fate::failed) > 0;

    const std::string messages = report.finish();
    write_messages(messages);
    // The rule goes first, so that a build never finds a new index beside an old rule.
    write_depfile();
    output_.publish(index);
    if (!index.has_failures)
      cache_.store(key, {tree_.inputs(), output_.stamps(index), messages, tree_.message_form()}, {});
    // A default cache is often out of reach in a sandbox, and no one asked for it.
    if (cache_.failure() && request_.cache_was_named)
      write_messages(program_message(Severity::warning, "results are not cached: " + *cache_.failure()));
    summarize(request_, output_.index_path(),
              fmt::format("{} ({} compiled, {} cached, {} failed) in {}", counted(variants.size(), "variant"),
                          report.count(Fate::compiled), report.count(Fate::cached),
                          report.count(Fate::failed), counted(index.files.size(), "file")));
    return !index.has_failures;
  }

  /// The path of the output of each stage; none after a failure.
  std::vector<Named> bake_variant(const Variant& variant, size_t number, BakeReport& report) try {
    auto [record, was_cached] = build_variant(variant, variant.options(manifest_, options_), tree_, cache_);
    std::vector<Named> files;
    for (const auto& [stage, contents] : record.outputs)
      files.push_back({stage, output_.store(contents, variant.target->kind->extension)});
    report.add(number,
               files.empty() ? Fate::failed
               : was_cached  ? Fate::cached
                             : Fate::compiled,
               std::move(record.messages));
    return files;
  } catch (const std::exception& error) {
    report.add(number, Fate::failed, program_error(error.what()));
    return {};
  }

  void write_depfile() {
    const std::string path = request_.depfile.value_or(output_.index_path() + ".d");
    const std::optional<frontend::FileIdentity> replaced = frontend::identify_file(path);
    std::vector<std::string> inputs = {request_.inputs[0]};
    for (const auto& [input, digest] : tree_.inputs()) {
      if (replaced && replaced == tree_.input(input).identity)
        throw std::runtime_error(fmt::format("the dependency file '{}' is also an input", path));
      if (!digest.empty() && input != manifest_name_)
        inputs.push_back(for_build_tools(tree_.outer_path(input)));
    }
    const std::string rule =
        dependency_rule(request_.dependency_target.value_or(escape_for_make(output_.index_path())), inputs,
                        /*phony_inputs=*/true);
    const std::string old = read_if_present(path).value_or("");
    if (!request_.depfile && !old.empty() && !old.contains(escape_for_make(manifest_name_)))
      throw std::runtime_error(
          fmt::format("'{}' was not written for this manifest; delete it, or use -MF", path));
    if (old != rule) write_output(path, rule);
  }

  const BakeRequest& request_;
  const Manifest& manifest_;
  const std::string manifest_name_;
  SourceTree& tree_;
  OptionUses options_;
  OutputFolder output_;
  Cache cache_;
};

/// Nothing after an error, which it shows.
std::optional<Manifest> load_manifest(const std::string& path, SourceTree& tree) {
  SourceMap source{{{path, WatchedSource(tree).read(file_name(path))}}};
  frontend::drop_byte_order_mark(source.files[0].text);
  try {
    return parse_manifest(source);
  } catch (const CompileError& error) {
    Diagnostics diagnostics;
    diagnostics.error(error.loc, error.what());
    write_messages(diagnostic_text(diagnostics, source));
    return std::nullopt;
  }
}

bool merge(const BakeRequest& request) {
  const Index whole = merge_shards(request.inputs, *request.output);
  if (whole.has_failures)
    write_messages(program_error("some variants failed in their shards; the index marks them"));
  summarize(
      request, as_folder(*request.output) + index_name(whole.shard),
      fmt::format("{} in {}", counted(whole.entries.size(), "variant"), counted(whole.files.size(), "file")));
  return !whole.has_failures;
}

bool bake(const BakeRequest& request) {
  SourceTree tree(folder_of(request.inputs[0]));
  const std::optional<Manifest> manifest = load_manifest(request.inputs[0], tree);
  if (!manifest) return false;
  if (!request.only_lists) return Bake(request, *manifest, tree).run();
  std::string list;
  for (const Variant& variant : list_variants(*manifest, request.shard)) list += variant.label() + '\n';
  write_output("-", list);
  return true;
}

}  // namespace

int bake_command(Arguments arguments) {
  const std::optional<BakeRequest> request = parse_bake_request(arguments);
  if (!request) return success;
  return (request->merges ? merge(*request) : bake(*request)) ? success : input_fault;
}

}  // namespace mezzo::cli
