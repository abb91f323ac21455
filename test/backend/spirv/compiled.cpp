#include "test/backend/spirv/compiled.h"

#include "backend/spirv/disassemble.h"
#include "cli/arguments/settings_options.h"

namespace mezzo::test {

Compiled::Compiled(const std::string& path, const std::string& text, const std::string& flags) {
  cli::Settings settings;
  cli::CommandLine command;
  cli::add_settings_options(command.options, settings);
  cli::parse_arguments(command, cli::split_words(flags));
  env = settings.source.target_env;

  cli::Compilation compilation(path, text, settings);
  compilation.run([&] { program = cli::spirv_program(compilation); });
  messages = compilation.messages();
  for (const Diagnostic& diagnostic : compilation.diagnostics.all())
    error_is_located |= diagnostic.severity == Severity::error && diagnostic.loc.known();
}

size_t Compiled::count(spv::Op opcode) const { return ModuleView(program.words).all(opcode).size(); }

std::string Compiled::text() const { return spirv::disassemble(program.words); }

}  // namespace mezzo::test
