#include "cli/compile/request.h"

#include <fmt/format.h>

#include "cli/arguments/settings_options.h"
#include "cli/commands.h"
#include "cli/inspect/dump_options.h"
#include "cli/io/output.h"
#include "frontend/builtins/resources.h"

namespace mezzo::cli {
namespace {

using Text = const std::string&;

const EmitKind* parse_kind(std::string_view name) {
  std::vector<std::string_view> names;
  for (const EmitKind& kind : emit_kinds()) names.push_back(kind.name);
  return &emit_kinds()[parse_choice(name, names)];
}

std::string limits_text() {
  std::string text;
  for (const auto& [name, value] : frontend::builtins::default_resource_limits())
    text += fmt::format("{} {}\n", name, value);
  return text;
}

std::string description() {
  std::string text = "Compiles GLSL to AMD RDNA2 assembly or to SPIR-V. FILE may be - for standard input.\n";
  text += "@FILE reads more arguments from FILE.\n\nKinds of output:";
  for (const EmitKind& kind : emit_kinds()) text += fmt::format("\n  {:14}{}", kind.name, kind.extension);
  if (!commands().empty()) text += "\n\nCommands, each with its own --help:";
  for (const Command& command : commands()) text += fmt::format("\n  {:14}{}", command.name, command.summary);
  return text;
}

std::vector<Option> output_options(Request& request) {
  return {
      {"-o", "PATH", "the output: a file, - or a folder that ends in /",
       [&](Text path) { request.output = path; }},
      {"--emit", "KIND", "default: from the extension of -o, else isa",
       [&](Text name) { request.kind = parse_kind(name); }},
      {"-c", "", "write SPIR-V, by default to NAME.spv", [&](Text) { request.has_c_flag = true; }},
      {"-S", "", "write SPIR-V assembly, by default to NAME.spvasm",
       [&](Text) {
         request.has_c_flag = true;
         request.kind = parse_kind("spirv-asm");
       }},
      {"-mfmt", "bin|c|num", "write SPIR-V as bytes, a C initializer or numbers",
       [&](Text text) {
         request.has_word_format = true;
         request.settings.word_format = WordFormat(parse_choice(text, {"bin", "c", "num"}));
       }},
      {"--link", "", "the inputs are one program: match, check and trim their interfaces",
       [&](Text) { request.link = true; }},
      {"--sarif", "FILE", "also write the diagnostics to FILE, as SARIF",
       [&](Text path) { request.sarif = path; }},
      {"-j", "N", "threads; default: one for each core",
       [&](Text text) { request.threads = parse_integer(text, 1, 4096); }},
      {"-M", "", "write only a dependency rule for Make or Ninja",
       [&](Text) { request.dependencies = Dependencies::only; }},
      {"-MM", "", "", [&](Text) { request.dependencies = Dependencies::only; }},
      {"-MD", "", "compile, and write the rule to OUTPUT.d",
       [&](Text) { request.dependencies = Dependencies::also; }},
      {"-MF", "FILE", "write the rule to FILE", [&](Text path) { request.depfile = path; }},
      {"-MT", "TARGET", "the target of the rule, as it is to be written",
       [&](Text text) { request.dependency_target = text; }},
      {"-MP", "", "add an empty rule for each include", [&](Text) { request.phony_dependencies = true; }},
  };
}

}  // namespace

std::optional<Request> parse_request(Arguments arguments, Request request) {
  if (request.as_glslc) request.settings.source.opt_level = OptLevel::none;
  std::optional<std::string> answer;
  bool only_preprocess = false;

  const std::string about = description();
  CommandLine command{"mezzo [options] FILE...", about, output_options(request),
                      [&](Text path) { request.inputs.push_back({path, request.settings.source.stage}); }};
  command.options.push_back({"-E", "", "only preprocess", [&](Text) { only_preprocess = true; }});
  if (request.settings.passes_on_ir) {
    command.usage = "mezzo opt FILE.ir [--passes=A,B] [options]";
    command.description = "Runs passes on IR text, and prints the result or compiles it.";
    command.options.insert(command.options.begin(), passes_option(*request.settings.passes_on_ir));
  }
  add_settings_options(command.options, request.settings);
  add_stats_options(command.options, request.stats);
  command.options.push_back(
      {"--show-limits", "", "list the resource limits", [&](Text) { answer = limits_text(); }});
  command.options.push_back({"--list-passes", "", "list the passes", [&](Text) { answer = pass_list(); }});
  command.options.push_back(
      {"--version", "", "show the version", [&](Text) { answer = "mezzo " MEZZO_VERSION "\n"; }});
  if (!parse_arguments(command, arguments)) return std::nullopt;
  if (answer) {
    write_output("-", *answer);
    return std::nullopt;
  }
  if (only_preprocess) request.kind = &emit_kind("preprocessed");
  request.settings.measure_isa = request.stats.is_wanted();
  return request;
}

}  // namespace mezzo::cli
