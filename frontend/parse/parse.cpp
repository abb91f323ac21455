// Runs glslang's parser with a relay between it and the preprocessor. Each token passes the relay after
// includes, macros and pasting and before the parser looks it up, which is where built-ins are declared and
// limits checked.
#include "frontend/parse/parse.h"

#include <glslang/MachineIndependent/ScanContext.h>

#include "frontend/ast/parse_facts.h"
#include "frontend/parse/link.h"
#include "frontend/parse/misplaced_names.h"
#include "frontend/parse/nesting.h"
#include "frontend/parse/reading.h"

namespace mezzo::frontend {
namespace {

using namespace glslang;

/// The parser takes its tokens only from a preprocessor, so this is one: with no macros, and one input.
class Relay final : TShader::ForbidIncluder, public TPpContext {
 public:
  explicit Relay(Reading& reading) : TPpContext(reading.context, "", *this), reading_(reading) {
    inputStack.push_back(new Input(this));
  }

  bool saw_precise() const { return saw_precise_; }

 private:
  struct Input final : tInput {
    using tInput::tInput;
    int scan(TPpToken* token) override { return static_cast<Relay*>(pp)->pass(*token); }
    int getch() override { return EndOfInput; }
    void ungetch() override {}
  };

  int pass(TPpToken& token) {
    const int kind = reading_.preprocessor.next(token);
    // Inside an `#if`, a string is not checked again for the extension that allows it.
    ifdepth = kind == PpAtomConstString;
    if (kind == EndOfInput) return kind;
    const std::string_view name = kind == PpAtomIdentifier ? token.name : std::string_view();
    if (!name.empty()) reading_.table.declare(name);
    saw_precise_ |= name == "precise";
    misplaced_names_.see(kind, name, token.loc);
    nesting_.see(kind, token);
    reading_.context.last_token = token.loc;
    return reading_.messages.stopped() ? EndOfInput : kind;
  }

  Reading& reading_;
  NestingCheck nesting_{reading_.table, reading_.messages};
  MisplacedNames misplaced_names_{reading_.messages};
  bool saw_precise_ = false;
};

void parse_and_link(Reading& reading) {
  if (reading.sources.files[0].text.empty()) return reading.messages.fail({1, 1, 0}, "the file is empty");
  reading.shader.facts = std::make_unique<ParseFacts>();
  const ParseRecorder recorder(*reading.shader.facts);
  Relay relay(reading);
  TScanContext scanner(reading.context);
  reading.context.setScanContext(&scanner);
  reading.context.setPpContext(&relay);
  // The grammar needs at least one declaration.
  TInputScanner& input = reading.open_input("\n int;");
  if (!reading.context.parseShaderStrings(reading.preprocessor, input, reading.version_is_misplaced)) return;
  if (reading.messages.has_errors()) return;

  auto& tree = static_cast<LinkableTree&>(*reading.shader.tree);
  // Besides naming the root, postProcess serves only these two, and takes a tenth of the parse.
  if (relay.saw_precise() || reading.options.combine_image_samplers)
    tree.postProcess(tree.getTreeRoot(), tree.getStage());
  else if (TIntermAggregate& root = *tree.getTreeRoot()->getAsAggregate(); root.getOp() == EOpNull)
    root.setOperator(EOpSequence);
  tree.link(reading.messages);
}

bool parses_as_opengl(const SourceFile& file, Options options) {
  options.dialect = Dialect::opengl;
  SourceMap sources{{file}};
  Diagnostics ignored;
  return read_shader(sources, options, ignored, /*needs_stage=*/true, parse_and_link) != nullptr;
}

}  // namespace

std::unique_ptr<ParsedShader> parse(SourceMap& sources, const Options& options, Diagnostics& diagnostics) {
  auto shader = read_shader(sources, options, diagnostics, /*needs_stage=*/true, parse_and_link);
  if (!shader && !options.dialect && parses_as_opengl(sources.files[0], options))
    diagnostics.note({}, "this is OpenGL's GLSL, not Vulkan's; it compiles with --dialect=opengl");
  return shader;
}

}  // namespace mezzo::frontend
