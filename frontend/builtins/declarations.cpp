#include "frontend/builtins/declarations.h"

#include <glslang/MachineIndependent/Initialize.h>
#include <glslang/MachineIndependent/ScanContext.h>
#include <glslang/MachineIndependent/preprocessor/PpContext.h>

namespace mezzo::frontend::builtins {

using namespace glslang;

void parse_declarations(const TString& text, const Environment& environment, TSymbolTable& table) {
  table.push();
  if (text.empty()) return;

  TInfoSink messages;
  TIntermediate tree(environment.stage, environment.version, environment.profile());
  tree.setSource(EShSourceGlsl);
  tree.setEntryPointName("main");
  TParseContext context(table, tree, /*parsingBuiltins=*/true, environment.version, environment.profile(),
                        environment.spirv(), environment.stage, messages, /*forwardCompatible=*/true);
  TShader::ForbidIncluder no_includes;
  TPpContext preprocessor(context, "", no_includes);
  TScanContext scanner(context);
  context.setScanContext(&scanner);
  context.setPpContext(&preprocessor);

  const char* start = text.c_str();
  size_t length = text.size();
  TInputScanner input(1, &start, &length);
  context.parseShaderStrings(preprocessor, input);
}

void declare_resource_level(const TBuiltInResource& resources, const Environment& environment,
                            TSymbolTable& table) {
  TBuiltIns texts;
  texts.initialize(resources, environment.version, environment.profile(), environment.spirv(),
                   environment.stage);
  parse_declarations(texts.getCommonString(), environment, table);
  texts.identifyBuiltIns(environment.version, environment.profile(), environment.spirv(), environment.stage,
                         table, resources);
}

}  // namespace mezzo::frontend::builtins
