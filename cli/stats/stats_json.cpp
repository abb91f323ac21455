#include "cli/stats/stats_json.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace mezzo::cli {
namespace {

using Json = nlohmann::ordered_json;

/// Raise it when a figure changes its meaning. New figures need no new version.
constexpr int format_version = 1;

Json pipes_of(const rdna2::Cycles& cycles) {
  Json json{{"limit", name_of(cycles.limit())}};
  for (unsigned pipe = 0; pipe < rdna2::pipe_count; ++pipe)
    json[std::string(name_of(rdna2::Pipe(pipe)))] = cycles.by_pipe[pipe];
  return json;
}

Json to_json(const ShaderStatistics& shader) {
  const rdna2::Statistics& statistics = shader.statistics;
  Json json{{"file", shader.path},
            {"stage", stage_extension(statistics.stage)},
            {"wave_size", statistics.wave_size}};
  for (const Figure& figure : figures()) json[std::string(figure.name)] = figure.of(statistics);
  json["has_loops"] = statistics.cycles.has_loops;
  json["shortest_path"] = pipes_of(statistics.cycles.shortest);
  json["longest_path"] = pipes_of(statistics.cycles.longest);
  return json;
}

SavedFigures saved_figures(const Json& shader) {
  SavedFigures saved{shader.at("file").get<std::string>()};
  for (const Figure& figure : figures()) {
    const auto value = shader.find(figure.name);
    if (value != shader.end() && (!value->is_number_unsigned() || *value > UINT32_MAX))
      throw std::runtime_error(fmt::format("{} is not a count", figure.name));
    saved.values.push_back(value == shader.end() ? std::nullopt : std::optional(value->get<uint32_t>()));
  }
  return saved;
}

}  // namespace

std::string statistics_to_json(std::span<const ShaderStatistics> shaders) {
  Json json{{"version", format_version}, {"target", "gfx1030"}, {"shaders", Json::array()}};
  for (const ShaderStatistics& shader : shaders) json["shaders"].push_back(to_json(shader));
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::vector<SavedFigures> parse_baseline(std::string_view text, const std::string& path) {
  try {
    const Json json = Json::parse(text);
    if (const int version = json.at("version"); version != format_version)
      throw std::runtime_error(
          fmt::format("it has version {}, and this mezzo reads version {}", version, format_version));
    std::vector<SavedFigures> shaders;
    for (const Json& shader : json.at("shaders")) shaders.push_back(saved_figures(shader));
    return shaders;
  } catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("cannot use '{}' as a baseline: {}", path, error.what()));
  }
}

}  // namespace mezzo::cli
