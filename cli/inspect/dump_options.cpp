#include "cli/inspect/dump_options.h"

#include <fmt/format.h>

#include <algorithm>

#include "passes/registry.h"

namespace mezzo::cli {
namespace {

using Text = const std::string&;

struct Step {
  std::string_view name;
  std::string_view summary;
};

constexpr Step translation = {"translate", "turn the syntax tree into IR"};

constexpr Step spirv_steps[] = {
    {"legalize_spirv", "put operations in the forms that SPIR-V has"},
    {"emit_spirv", "write the module"},
};

constexpr Step isa_steps[] = {
    {"expand_indices", "turn small arrays with dynamic indices into selects"},
    {"legalize", "split vectors, and expand derefs and built-ins"},

    {"select_instructions", "choose widths, pairs and machine instructions"},
    {"dead_machine_code", "drop unused machine instructions"},
    {"sink_instructions", "move instructions towards their uses"},
    {"hoist_invariants", "move invariant arithmetic out of loops"},
    {"batch_loads", "issue loads early and together"},
    {"exec_masks", "place whole-quad mode, phi copies and saved lane masks"},
    {"allocate_registers", "assign registers, and spill"},
    {"emit_instructions", "expand control flow and copies"},
    {"insert_waits", "add waits and clauses, and shorten encodings"},
};

Option dump_option(std::string_view name, std::string_view help, std::vector<std::string>& passes) {
  return {name, "PASS|all", help, [&passes](Text pass) {
            const auto is_among = [&](const auto& steps) {
              return std::ranges::contains(steps, pass, &Step::name);
            };
            if (pass != "all" && pass != translation.name && !passes::find_pass(pass) &&
                !is_among(spirv_steps) && !is_among(isa_steps))
              throw UsageError(fmt::format("'{}' is not a pass; --list-passes lists them", pass));
            passes.push_back(pass);
          }};
}

}  // namespace

void add_dump_options(std::vector<Option>& options, Settings& settings) {
  const auto set_colour = [&](Text text) {
    settings.colour = ColourChoice(parse_choice(text, {"auto", "always", "never"}));
  };
  options.insert(
      options.end(),
      {
          dump_option("--print-before", "show the IR before a pass", settings.print_before),
          dump_option("--print-after", "show the IR after a pass", settings.print_after),
          dump_option("--print-changes", "show what a pass changed, as a diff", settings.print_changes),
          {"--trace-rules", "", "name each algebraic rule that fires",
           [&](Text) { settings.trace_rules = true; }},
          {"--time-passes", "", "show the time that each step takes",
           [&](Text) { settings.time_passes = true; }},
          {"--interleave", "", "show source lines in IR and ISA", [&](Text) { settings.interleave = true; }},
          {"--live-registers", "", "count the live registers beside each instruction",
           [&](Text) { settings.live_registers = true; }},
          {"--color", "auto|always|never", "default: on a terminal, unless NO_COLOR is set", set_colour},
          {"--colour", "auto|always|never", "", set_colour},
      });
}

Option passes_option(std::vector<std::string>& passes) {
  return {"--passes", "A,B", "the passes to run, in order", [&passes](std::string_view list) {
            while (!list.empty()) {
              const std::string_view name = list.substr(0, list.find(','));
              list.remove_prefix(std::min(list.size(), name.size() + 1));
              if (!passes::find_pass(name))
                throw UsageError(fmt::format("'{}' is not a shared pass; --list-passes lists them", name));
              passes.emplace_back(name);
            }
          }};
}

std::string pass_list() {
  std::string text;
  const auto section = [&](std::string_view title, const auto& steps) {
    text += fmt::format("{}:\n", title);
    for (const auto& step : steps) text += fmt::format("  {:22}{}\n", step.name, step.summary);
  };
  section("Front end", std::span(&translation, 1));
  section("Shared passes, which `mezzo opt` can run", passes::all_passes());
  section("SPIR-V", spirv_steps);
  section("ISA", isa_steps);
  return text;
}

}  // namespace mezzo::cli
