// The shader under study, which is compiled many times with one thing changed.
#pragma once

#include "backend/rdna2/compile.h"
#include "cli/driver/compilation.h"

namespace mezzo::cli {

/// Indices into `PrecisionReport::declarations`.
using DeclarationSet = std::vector<uint32_t>;

/// gfx1030 code, or why there is none.
struct IsaBuild {
  std::optional<rdna2::Statistics> statistics;
  rdna2::Assembly assembly;
  std::string obstacle;
};

class Subject {
 public:
  /// Call it inside `Compilation::run`. Warnings go to `compilation` from here, and not from later builds.
  explicit Subject(Compilation& compilation);

  const SourceMap& sources() const { return compilation_.sources; }
  const frontend::Language& language() const { return compilation_.language; }
  const frontend::PrecisionReport& report() const { return report_; }
  bool can_run() const;

  /// What `mezzo FILE` would give if each declaration in `flipped` had the other precision.
  IsaBuild build_isa(MediumpMode mode, const DeclarationSet& flipped = {}) const;
  /// For the interpreter. At 16 bits, it has all that the language lets a compiler lower, and rounds each
  /// step.
  ir::Shader runnable(MediumpMode mode, const DeclarationSet& flipped = {}) const;
  /// In 32-bit types marked mediump, with calls inlined and nothing simplified.
  ir::Shader unsimplified() const;

  /// The declarations of one precision that the user can change.
  DeclarationSet declared(bool highp) const;

 private:
  void flip(const DeclarationSet& flipped, frontend::Options& options) const;
  ir::Shader translate_as_declared(frontend::Options options) const;

  Compilation& compilation_;
  std::unique_ptr<frontend::ParsedShader> parsed_;
  frontend::PrecisionReport report_;
};

/// Takes as many of `candidates` as `accepts` allows, by halving what it refuses. So a few refusals among
/// many cost few trials. `accepts` gets those taken so far with some more, and its last yes is for the
/// result.
DeclarationSet take_accepted(const DeclarationSet& candidates,
                             const std::function<bool(const DeclarationSet&)>& accepts);

/// Both sets are in rising order.
DeclarationSet without(const DeclarationSet& all, const DeclarationSet& removed);

}  // namespace mezzo::cli
