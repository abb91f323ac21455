#include "cli/compile/link.h"

#include <algorithm>
#include <utility>

#include "cli/io/output.h"
#include "frontend/translate/translate.h"

namespace mezzo::cli {

bool link_stages(Request& request) {
  frontend::InterfacePlan program;
  std::array<bool, stage_extensions.size()> seen{};
  for (const Input& input : request.inputs) {
    if (input.path == "-") throw UsageError("--link cannot read standard input");
    Settings settings = request.settings;
    settings.source.stage = input.stage;
    settings.no_warnings = true;  // The compile proper gives them.
    Compilation compilation = Compilation::from_file(input.path, settings);
    const bool compiles = compilation.run([&] {
      const frontend::InterfacePlan items =
          frontend::declared_interface(*compilation.parse(), settings.source);
      program.insert(program.end(), items.begin(), items.end());
    });
    if (!compiles) {
      write_messages(compilation.messages());
      return false;
    }
    const Stage stage = compilation.language.stage;
    if (std::exchange(seen[size_t(stage)], true))
      throw UsageError("--link takes one input for each stage, and has two ." +
                       std::string(stage_extension(stage)) + " shaders");
  }
  // The order of the inputs changes nothing.
  std::stable_sort(program.begin(), program.end(),
                   [](const auto& a, const auto& b) { return a.stage < b.stage; });
  frontend::assign_numbers(program);
  request.settings.source.program = std::move(program);
  return true;
}

}  // namespace mezzo::cli
