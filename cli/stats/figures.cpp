#include "cli/stats/figures.h"

namespace mezzo::cli {
namespace {

using rdna2::Statistics;
using rdna2::Unit;

template <uint32_t Statistics::* member>
uint32_t field(const Statistics& statistics) {
  return statistics.*member;
}

template <Unit unit>
uint32_t in_unit(const Statistics& statistics) {
  return statistics.by_unit[unsigned(unit)];
}

uint32_t percent_16bit(const Statistics& statistics) {
  return statistics.arithmetic
             ? (statistics.arithmetic_16bit * 100 + statistics.arithmetic / 2) / statistics.arithmetic
             : 0;
}

constexpr bool part = true;

constexpr Figure all[] = {
    {"instructions", field<&Statistics::instructions>},
    {"vector_alu", in_unit<Unit::vector_alu>, part},
    {"interpolation", in_unit<Unit::interpolation>, part},
    {"scalar_alu", in_unit<Unit::scalar_alu>, part},
    {"scalar_memory", in_unit<Unit::scalar_memory>, part},
    {"vector_memory", in_unit<Unit::vector_memory>, part},
    {"texture", in_unit<Unit::texture>, part},
    {"shared_memory", in_unit<Unit::shared_memory>, part},
    {"exports", in_unit<Unit::exports>, part},
    {"branches", in_unit<Unit::branch>, part},
    {"control", in_unit<Unit::control>, part},
    {"arithmetic", field<&Statistics::arithmetic>},
    {"percent_16bit", percent_16bit, part, Better::higher},
    {"packed", field<&Statistics::packed>, part, Better::higher},
    {"conversions", field<&Statistics::conversions>, part},
    {"vgprs", field<&Statistics::vgprs>},
    {"sgprs", field<&Statistics::sgprs>},
    {"spilled_vgprs", field<&Statistics::spilled_vgprs>},
    {"spilled_sgprs", field<&Statistics::spilled_sgprs>},
    {"scratch_bytes", field<&Statistics::scratch_bytes>},
    {"lds_bytes", field<&Statistics::lds_bytes>},
    {"occupancy", field<&Statistics::occupancy>, !part, Better::higher},
    {"code_bytes", field<&Statistics::code_bytes>},
    {"shortest_path_cycles", [](const Statistics& statistics) { return statistics.cycles.shortest.total(); }},
    {"longest_path_cycles", [](const Statistics& statistics) { return statistics.cycles.longest.total(); }},
};

}  // namespace

std::span<const Figure> figures() { return all; }

}  // namespace mezzo::cli
