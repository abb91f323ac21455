#include "ir/ops.h"

#include "ir/signature.h"

namespace mezzo::ir {
namespace {

consteval OpInfo make_info(std::string_view name, std::string_view signature, uint16_t properties,
                           Immediate immediate) {
  OpInfo row{{}, parse_signature(signature), properties, immediate};
  std::copy(name.begin(), name.end() - name.ends_with('_'), row.name);
  return row;
}

}  // namespace

using namespace property;

constinit const OpInfo op_table[op_count] = {
#define OP(name, signature, properties, immediate) \
  make_info(#name, signature, properties, Immediate::immediate),
#include "ir/ops.def"
#undef OP
};

std::optional<Op> op_named(std::string_view name) {
  for (unsigned op = 0; op < op_count; ++op)
    if (name[0] == op_table[op].name[0] && name == op_table[op].name) return Op(op);
  return std::nullopt;
}

}  // namespace mezzo::ir
