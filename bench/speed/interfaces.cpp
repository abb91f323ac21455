#include <fmt/format.h>

#include "bench/speed/benchmarks.h"
#include "cli/driver/emit.h"

namespace mezzo::bench {

void measure_interfaces(const Setup& setup, const Words& shaders) {
  std::vector<Words> interfaces;
  for (const cli::EmitKind& kind : cli::emit_kinds())
    interfaces.push_back({fmt::format("--emit={}", kind.name), "-o", "./"});
  interfaces.insert(interfaces.end(), {{"opt", "--passes=simplify"},
                                       {"run", "--on=ir", "--seed=1"},
                                       {"run", "--on=isa", "--seed=1"},
                                       {"precision"},
                                       {"precision", "--check", "--tolerance=1e30"},
                                       {"precision", "--suggest"}});

  fmt::print("\nEach interface: ms and MB.\n\n| Command |");
  std::string rule = "|---|";
  for (size_t i = 0; i < shaders.size(); ++i) {
    fmt::print(" {} |", shaders[i].substr(shaders[i].rfind('/') + 1));
    rule += "--:|";
    measure(Words{setup.mezzo, shaders[i], "-o", fmt::format("{}.ir", i)} + setup.flags, 1);
  }
  fmt::print("\n{}\n", rule);
  for (const Words& words : interfaces) {
    fmt::print("| `{}{}` |", words[0], words.size() > 1 && words[1] != "-o" ? ' ' + words[1] : "");
    for (size_t i = 0; i < shaders.size(); ++i) {
      const std::string input = words[0] == "opt" ? fmt::format("{}.ir", i) : shaders[i];
      const std::optional<Cost> cost =
          measure(Words{setup.mezzo} + words + setup.flags + Words{input}, setup.runs);
      fmt::print(" {} |",
                 cost ? fmt::format("{:.1f}, {:.0f}", cost->milliseconds, cost->megabytes) : "failed");
    }
    fmt::print("\n");
  }
}

}  // namespace mezzo::bench
