#include "cli/bake/build_variant.h"

#include "cli/driver/program.h"

namespace mezzo::cli {
namespace {

/// All that decides the outputs, but for the includes, which only a compile can tell.
Fields describe(const Variant& variant, const OptionUses& options, SourceTree& tree) {
  Fields work;
  work << variant.target->kind->name << std::to_string(options.size());
  for (const OptionUse& use : options) work << use.name << use.value;
  for (const std::string& source : variant.unit->sources) work << source << tree.input(source).digest;
  return work;
}

/// With paths that lead to the files from the current folder, as editors need them.
std::string messages_of(Compilation& stage, const SourceTree& tree) {
  for (SourceFile& file : stage.sources.files)
    if (!file.name.starts_with('<')) file.name = tree.outer_path(file.name);
  return stage.messages();
}

Record compile(const Variant& variant, const OptionUses& options, SourceTree& tree) {
  WatchedSource files(tree);
  for (const OptionUse& use : options)
    if (use.path == OptionUse::Path::file) files.read(use.value);
  Settings settings = settings_from(options, tree);
  settings.source.files = &files;
  std::vector<Compilation> stages;
  stages.reserve(variant.unit->sources.size());
  for (const std::string& source : variant.unit->sources)
    stages.emplace_back(source, files.read(source), settings);

  std::optional<std::vector<std::string>> outputs = emit_program(*variant.target->kind, stages);
  Record record{.inputs = files.inputs()};
  for (size_t index = 0; index < stages.size(); ++index) {
    if (outputs)
      record.outputs.push_back(
          {std::string(stage_extension(stages[index].language.stage)), std::move((*outputs)[index])});
    record.messages += messages_of(stages[index], tree);
  }
  if (!record.messages.empty()) record.message_form = tree.message_form();
  return record;
}

}  // namespace

BuiltVariant build_variant(const Variant& variant, const OptionUses& options, SourceTree& tree,
                           Cache& cache) {
  const std::string key = cache.key_for(describe(variant, options, tree));
  std::vector<Record> known = cache.load(key);
  for (Record& record : known) {
    if (!tree.adopt(record)) continue;
    cache.mark_used(key);
    return {std::move(record), true};
  }
  Record record = compile(variant, options, tree);
  // A failure may be one of the machine, such as a lack of memory, so it is not kept.
  if (!record.outputs.empty()) cache.store(key, record, std::move(known));
  return {std::move(record), false};
}

}  // namespace mezzo::cli
