#include "cli/precision/subject.h"

#include <algorithm>

#include "cli/driver/emit_isa.h"
#include "frontend/translate/translate.h"

namespace mezzo::cli {

Subject::Subject(Compilation& compilation) : compilation_(compilation), parsed_(compilation.parse()) {
  compilation.translate_parsed(*parsed_, compilation.source_options(MediumpMode::bits16), &report_);
}

bool Subject::can_run() const {
  const Stage stage = language().stage;
  return stage == Stage::vertex || stage == Stage::fragment || stage == Stage::compute;
}

void Subject::flip(const DeclarationSet& flipped, frontend::Options& options) const {
  for (const uint32_t index : flipped) {
    const frontend::PrecisionDeclaration& declaration = report_.declarations[index];
    (declaration.declared_highp ? options.as_mediump : options.as_highp).push_back(declaration.name);
  }
}

IsaBuild Subject::build_isa(MediumpMode mode, const DeclarationSet& flipped) const {
  Settings settings = compilation_.settings;
  settings.mediump = mode;
  settings.measure_isa = settings.no_warnings = true;
  flip(flipped, settings.source);
  Compilation variant(sources().files[0].name, sources().files[0].text, settings);
  IsaBuild build;
  if (!variant.run([&] { build.assembly = compile_to_isa(variant).assembly; }))
    build.obstacle = variant.diagnostics.all().front().message;
  build.statistics = variant.statistics;
  return build;
}

ir::Shader Subject::translate_as_declared(frontend::Options options) const {
  options.opt_level = OptLevel::none;
  options.as_declared = true;
  Diagnostics repeated;
  ir::Shader shader = frontend::translate(*parsed_, options, repeated);
  passes::specialize(shader, compilation_.settings.specializations);
  return shader;
}

ir::Shader Subject::runnable(MediumpMode mode, const DeclarationSet& flipped) const {
  frontend::Options options = compilation_.settings.source;
  options.mediump = mode;
  flip(flipped, options);
  ir::Shader shader = translate_as_declared(std::move(options));
  passes::optimize(shader, {.level = OptLevel::none});
  return shader;
}

ir::Shader Subject::unsimplified() const {
  frontend::Options options = compilation_.settings.source;
  options.mediump = MediumpMode::relaxed;
  options.folds = false;
  ir::Shader shader = translate_as_declared(std::move(options));
  passes::inline_calls(shader);
  return shader;
}

DeclarationSet Subject::declared(bool highp) const {
  DeclarationSet found;
  for (uint32_t index = 0; language().has_precision() && index < report_.declarations.size(); ++index) {
    const frontend::PrecisionDeclaration& declaration = report_.declarations[index];
    const bool is_editable =
        declaration.name.loc.known() && declaration.kind != frontend::DeclarationKind::built_in;
    if (is_editable && declaration.declared_highp == highp) found.push_back(index);
  }
  return found;
}

DeclarationSet take_accepted(const DeclarationSet& candidates,
                             const std::function<bool(const DeclarationSet&)>& accepts) {
  DeclarationSet taken;
  std::vector<std::span<const uint32_t>> pending{candidates};
  while (!pending.empty()) {
    const std::span<const uint32_t> part = pending.back();
    pending.pop_back();
    taken.append_range(part);
    if (part.empty() || accepts(taken)) continue;
    taken.resize(taken.size() - part.size());
    if (part.size() > 1)
      pending.insert(pending.end(), {part.subspan(part.size() / 2), part.first(part.size() / 2)});
  }
  return taken;
}

DeclarationSet without(const DeclarationSet& all, const DeclarationSet& removed) {
  DeclarationSet rest;
  std::ranges::set_difference(all, removed, std::back_inserter(rest));
  return rest;
}

}  // namespace mezzo::cli
