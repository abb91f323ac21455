#include <fmt/format.h>

#include <charconv>

#include "ir/diagnostics.h"
#include "ir/evaluate.h"
#include "ir/rewriter.h"
#include "passes/passes.h"

namespace mezzo::passes {
namespace {

using namespace ir;

template <class Number, class... Base>
std::optional<Number> number_in(std::string_view text, Base... base) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base...);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

// Hexadecimal gives the bits themselves, for any type.
std::optional<uint64_t> bits_in(std::string_view text, Scalar scalar, bool is_signed) {
  const auto within = [](std::optional<uint64_t> bits, uint64_t most) {
    return bits && *bits <= most ? bits : std::nullopt;
  };
  if (text.starts_with("0x")) return within(number_in<uint64_t>(text.substr(2), 16), bit_mask(scalar));
  if (scalar == Scalar::bool_ && (text == "true" || text == "false")) return text == "true";
  if (is_float(scalar)) {
    const std::optional<double> number = number_in<double>(text);
    return number ? std::optional(float_to_bits(*number, scalar)) : std::nullopt;
  }
  if (!is_signed) return within(number_in<uint64_t>(text), bit_mask(scalar));
  const std::optional<int64_t> number = number_in<int64_t>(text);
  if (!number || *number != sign_extend(uint64_t(*number), bit_width(scalar))) return std::nullopt;
  return uint64_t(*number);
}

void set_values(Shader& shader, std::span<const Specialization> values) {
  for (const Specialization& given : values)
    for (SpecConstant& spec : shader.spec_constants) {
      if (spec.id != given.id) continue;
      const Scalar scalar = shader.constants.scalar(spec.default_value);
      const std::optional<uint64_t> bits = bits_in(given.value, scalar, spec.is_signed);
      if (!bits)
        throw CompileError({}, fmt::format("'{}' is no value for specialization constant {} ('{}')",
                                           given.value, given.id, shader.names[spec.name]));
      spec.default_value = shader.constants.intern(Value::splat(scalar, *bits));
    }
}

uint32_t positive_size(const Value& value, std::string_view what) {
  if (value.as_signed() < 1 || value.as_signed() > INT32_MAX)
    throw CompileError({}, fmt::format("specialization gives {} of {}", what, value.as_signed()));
  return uint32_t(value.bits[0]);
}

void set_array_lengths(Shader& shader) {
  const Function& code = shader.spec_code;
  std::vector<Value> results, operands;
  const auto value_of = [&](Ref ref) {
    return ref.is_constant() ? shader.constants[ref] : results[ref.id()].swizzled_like(ref);
  };
  for (const Inst& inst : code.insts) {
    operands.clear();
    for (Ref operand : code.operands(inst)) operands.push_back(value_of(operand));
    results.push_back(inst.op == Op::spec_constant ? value_of(shader.spec_constants[inst.imm].default_value)
                                                   : evaluate(inst.op, inst.type, operands, inst.imm));
  }
  for (TypeId id = 0; id < shader.types.size(); ++id) {
    Type& type = shader.types.edit(id);
    if (!type.length_expression) continue;
    type.length = positive_size(value_of(type.length_expression), "an array a length");
    type.length_expression = {};
  }
  shader.spec_code = {};
}

}  // namespace

void specialize(Shader& shader, std::span<const Specialization> values) {
  if (shader.spec_constants.empty()) return;
  if (shader.entry().ops.contains(Op::spec_constant)) shader.is_optimized = false;
  set_values(shader, values);
  set_array_lengths(shader);
  for (unsigned axis = 0; axis < 3; ++axis) {
    uint32_t& spec = shader.modes.workgroup_size_spec[axis];
    if (spec != unset)
      shader.modes.workgroup_size[axis] =
          positive_size(shader.constants[shader.spec_constants[spec].default_value], "the workgroup a size");
    spec = unset;
  }
  for (Function& function : shader.functions)
    rewrite(shader, function, {Op::spec_constant},
            [&](Builder&, const Inst& inst, Refs) { return shader.spec_constants[inst.imm].default_value; });
}

}  // namespace mezzo::passes
