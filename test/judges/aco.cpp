// Reads the script's line of statistics, and the words that end each line of its listing.
#include "test/judges/aco.h"

#include <fmt/format.h>

#include <sstream>

#include "test/support/files.h"
#include "test/support/process.h"

namespace mezzo::test {
namespace {

uint32_t statistic(const std::string& listing, std::string_view name) {
  const std::string key = fmt::format("\"{}\":", name);
  return uint32_t(std::stoul(listing.substr(listing.find(key) + key.size(), 10)));
}

void append_hex_words(const std::string& text, std::vector<uint32_t>& words) {
  std::istringstream stream(text);
  for (uint32_t word = 0; stream >> std::hex >> word;) words.push_back(word);
}

/// The listing leaves out the padding between the code and its data.
size_t data_start(const std::string& listing, size_t code_words) {
  return listing.contains("\"Mesa 22.") ? (code_words + 63) / 16 * 16 : code_words + 5;
}

}  // namespace

AcoProgram compile_with_aco(const Aco& aco, spirv::WordSpan module) {
  const ScratchFolder folder;
  const std::string path =
      folder.write("shader.spv", {reinterpret_cast<const char*>(module.data()), module.size_bytes()});
  const ProcessResult listing =
      run_process({"env", "ACO_MESA_DIR=" + aco.mesa_folder, fmt::format("ACO_WAVE={}", aco.wave_size),
                   aco.script, "--asm", path});
  if (listing.status != 0) throw std::runtime_error("ACO does not compile it: " + listing.out + listing.err);

  AcoProgram program{.wave_size = statistic(listing.out, "wave_size"),
                     .lds_bytes = statistic(listing.out, "lds"),
                     .scratch_bytes_per_wave = statistic(listing.out, "scratch")};
  std::istringstream lines(listing.out);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('\t')) append_hex_words(line.substr(line.rfind(';') + 1), program.words);
    if (line == "/* constant data */") program.words.resize(data_start(listing.out, program.words.size()));
    if (line.starts_with('[')) append_hex_words(line.substr(line.find(']') + 1), program.words);
  }
  return program;
}

}  // namespace mezzo::test
