// GLSL text to glslang's checked syntax tree.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "frontend/options.h"
#include "ir/diagnostics.h"

namespace glslang {
class TIntermediate;
class TPoolAllocator;
struct TSourceLoc;
}  // namespace glslang

namespace mezzo::frontend {

struct ParseFacts;

/// The rules under which a shader is read, with every default resolved.
struct Language {
  Stage stage = Stage::vertex;
  Dialect dialect = Dialect::vulkan;
  LanguageVersion version;

  bool is_es() const { return version.profile == Profile::es; }
  /// Desktop OpenGL gives precision qualifiers no meaning, and glslang drops them.
  bool has_precision() const { return is_es() || dialect == Dialect::vulkan; }
};

/// The memory of glslang's objects. It is this thread's current pool for as long as it lives, so pools nest.
class Pool {
 public:
  Pool();
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool();

 private:
  std::unique_ptr<glslang::TPoolAllocator> pool_;
  glslang::TPoolAllocator* outer_;
};

/// A shader that passed all of glslang's checks, those of linking included. Functions that nothing calls are
/// gone, and implicitly sized arrays have their sizes. Use and destroy it on the thread that parsed it.
struct ParsedShader {
  ParsedShader();
  ~ParsedShader();

  Pool pool;
  Language language;
  std::shared_ptr<glslang::TIntermediate> tree;
  std::unique_ptr<ParseFacts> facts;
};

/// Parses `sources.files[0]`, and adds the files that it includes to `sources`. Returns null after an error.
/// In the Vulkan dialect, loose uniforms arrive as members of the anonymous block `gl_DefaultUniformBlock`;
/// in the OpenGL dialect they stay loose. Missing bindings and locations stay missing. Safe on any thread.
std::unique_ptr<ParsedShader> parse(SourceMap& sources, const Options& options, Diagnostics& diagnostics);

/// The text of `sources.files[0]` after preprocessing, or nothing after an error.
std::optional<std::string> preprocess(SourceMap& sources, const Options& options, Diagnostics& diagnostics);

/// The paths of the files that a compile read through `#include`, once each, in the order of their first use.
std::vector<std::string> included_files(const SourceMap& sources);

/// Where a node of a parsed shader is, in the SourceMap that it was parsed from.
SourceLoc locate(const glslang::TSourceLoc& loc);

}  // namespace mezzo::frontend
