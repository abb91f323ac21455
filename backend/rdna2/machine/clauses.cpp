// A clause keeps other waves from coming between a run of loads. That pays where the loads are likely to
// touch the same cache lines, so a run is one of vector loads through the same descriptor or base address,
// and long enough to be worth an instruction.
#include "backend/rdna2/machine/output.h"

namespace mezzo::rdna2::machine {
namespace {

constexpr size_t shortest_clause = 4;
constexpr size_t longest_clause = 63;

bool is_vector_load(const Instruction& instruction) {
  const OpcodeInfo& row = info(instruction.opcode);
  return (row.unit == Unit::vector_memory || row.unit == Unit::texture) && row.has(property::loads) &&
         !row.is_atomic();
}

bool share_clause(const Instruction& first, const Instruction& next) {
  const Format format = info(first.opcode).format;
  if (!is_vector_load(next) || info(next.opcode).format != format) return false;
  if (format == Format::global || format == Format::scratch) return first.sources[1] == next.sources[1];
  return first.sources[0] == next.sources[0] &&
         info(first.opcode).has(property::samples) == info(next.opcode).has(property::samples);
}

}  // namespace

void form_clauses(std::vector<Instruction>& code) {
  std::vector<std::pair<size_t, size_t>> clauses;
  for (size_t first = 0; first < code.size(); ++first) {
    if (!is_vector_load(code[first])) continue;
    size_t length = 1;
    while (length < longest_clause && share_clause(code[first], code[first + length])) ++length;
    if (length >= shortest_clause) clauses.emplace_back(first, length);
    first += length - 1;
  }

  size_t unmoved = code.size();
  code.resize(code.size() + clauses.size());
  for (; !clauses.empty(); clauses.pop_back()) {
    const auto [first, length] = clauses.back();
    const auto at = [&](size_t index) { return code.begin() + ptrdiff_t(index); };
    Instruction& marker = std::move_backward(at(first), at(unmoved), at(unmoved + clauses.size()))[-1];
    marker = {.opcode = Opcode::s_clause, .loc = (&marker)[1].loc};
    marker.fields.immediate = int32_t(length - 1);
    unmoved = first;
  }
}

}  // namespace mezzo::rdna2::machine
