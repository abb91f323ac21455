#include "ir/evaluate_vector.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace mezzo::ir {
namespace {

using Vector = std::array<double, 4>;  // unused lanes are zero
using Values = std::span<const Value>;

template <class Lane>
Vector vector_of(unsigned lanes, Lane lane) {
  Vector vector{};
  for (unsigned i = 0; i < lanes; ++i) vector[i] = lane(i);
  return vector;
}

Vector floats(const Value& value) {
  return vector_of(value.type.lanes(), [&](unsigned i) { return value.as_float(i); });
}

double dot(const Vector& a, const Vector& b, unsigned lanes) {
  double sum = a[0] * b[0];
  for (unsigned i = 1; i < lanes; ++i) sum += a[i] * b[i];
  return sum;
}

// The determinant of what is left without the columns and rows in the masks.
double subdeterminant(Values columns, unsigned skipped_columns, unsigned skipped_rows) {
  const auto column = unsigned(std::countr_one(skipped_columns));
  if (column >= columns.size()) return 1;
  double sum = 0, sign = 1;
  for (unsigned row = 0; row < columns.size(); ++row) {
    if (skipped_rows >> row & 1) continue;
    sum += sign * columns[column].as_float(row) *
           subdeterminant(columns, skipped_columns | 1 << column, skipped_rows | 1 << row);
    sign = -sign;
  }
  return sum;
}

Vector geometry(Op op, unsigned result_lanes, Values operands, uint32_t imm) {
  const unsigned lanes = operands[0].type.lanes();
  const Vector a = floats(operands[0]), b = operands.size() > 1 ? floats(operands[1]) : Vector{};
  const auto each = [&](auto lane) { return vector_of(result_lanes, lane); };
  switch (op) {
    case Op::fdot: return {dot(a, b, lanes)};
    case Op::flength: return {std::sqrt(dot(a, a, lanes))};
    case Op::fdistance: {
      const Vector difference = vector_of(lanes, [&](unsigned i) { return a[i] - b[i]; });
      return {std::sqrt(dot(difference, difference, lanes))};
    }
    case Op::fnormalize: return each([&](unsigned i) { return a[i] / std::sqrt(dot(a, a, lanes)); });
    case Op::fcross:
      return each(
          [&](unsigned i) { return a[(i + 1) % 3] * b[(i + 2) % 3] - b[(i + 1) % 3] * a[(i + 2) % 3]; });
    case Op::freflect: return each([&](unsigned i) { return a[i] - 2 * dot(a, b, lanes) * b[i]; });
    case Op::frefract: {
      const double eta = operands[2].as_float(), cosine = dot(a, b, lanes),
                   k = 1 - eta * eta * (1 - cosine * cosine);
      return each([&](unsigned i) { return k < 0 ? 0 : eta * a[i] - (eta * cosine + std::sqrt(k)) * b[i]; });
    }
    case Op::ffaceforward:
      return each([&](unsigned i) { return dot(floats(operands[2]), b, lanes) < 0 ? a[i] : -a[i]; });
    case Op::mat_times_vec:
      return each([&](unsigned row) {
        return dot(a, vector_of(lanes, [&](unsigned column) { return operands[1 + column].as_float(row); }),
                   lanes);
      });
    case Op::vec_times_mat:
      return each([&](unsigned column) { return dot(a, floats(operands[1 + column]), lanes); });
    case Op::determinant: return {subdeterminant(operands, 0, 0)};
    default:
      assert(op == Op::inverse_column);
      return each([&](unsigned row) {
        return ((row + imm) % 2 ? -1 : 1) * subdeterminant(operands, 1 << row, 1 << imm) /
               subdeterminant(operands, 0, 0);
      });
  }
}

Value repack(const Value& from, ValueType type) {
  Value result{type};
  const unsigned piece = std::min(from.type.width(), type.width());
  for (unsigned bit = 0; bit < type.width() * type.lanes(); bit += piece) {
    const uint64_t bits =
        from.bits[bit / from.type.width()] >> bit % from.type.width() & bit_mask(int_of_width(piece));
    result.bits[bit / type.width()] |= bits << bit % type.width();
  }
  return result;
}

// The fields of a word that holds `lanes` numbers.
ValueType fields_of(unsigned lanes) { return {int_of_width(32 / lanes), lanes}; }

Value pack_normalized(const Value& numbers, bool is_signed) {
  Value fields{fields_of(numbers.type.lanes())};
  const auto scale = float(bit_mask(fields.type.scalar()) >> unsigned(is_signed));
  for (unsigned i = 0; i < numbers.type.lanes(); ++i) {
    const auto number = float(numbers.as_float(i));
    const float clamped = std::isnan(number) ? 0 : std::clamp(number, is_signed ? -1.0f : 0.0f, 1.0f);
    fields.set_int(i, uint64_t(std::llrint(clamped * scale)));
  }
  return repack(fields, Scalar::i32);
}

Value unpack_normalized(const Value& word, ValueType type, bool is_signed) {
  const Value fields = repack(word, fields_of(type.lanes()));
  const auto scale = double(bit_mask(fields.type.scalar()) >> unsigned(is_signed));
  Value result{type};
  for (unsigned i = 0; i < type.lanes(); ++i)
    result.set_float(
        i, std::max(-1.0, (is_signed ? double(fields.as_signed(i)) : double(fields.bits[i])) / scale));
  return result;
}

Value rounded(const Vector& vector, ValueType type) {
  Value result{type};
  for (unsigned i = 0; i < type.lanes(); ++i) result.set_float(i, vector[i]);
  return result;
}

}  // namespace

Value evaluate_across_lanes(Op op, ValueType type, Values operands, uint32_t imm) {
  const Value& first = operands[0];
  const auto* const first_end = first.bits.begin() + first.type.lanes();
  Value result{type};
  switch (op) {
    case Op::vec:
      for (unsigned i = 0; i < type.lanes(); ++i) result.bits[i] = operands[i].bits[0];
      return result;
    case Op::extract_dynamic:
      return Value::splat(type,
                          first.bits[operands[1].bits[0] < first.type.lanes() ? operands[1].bits[0] : 0]);
    case Op::insert_dynamic:
      result.bits = first.bits;
      if (operands[2].bits[0] < type.lanes()) result.bits[operands[2].bits[0]] = operands[1].bits[0];
      return result;
    case Op::any: return Value::splat(type, std::ranges::contains(first.bits.begin(), first_end, 1u));
    case Op::all: return Value::splat(type, !std::ranges::contains(first.bits.begin(), first_end, 0u));
    case Op::repack: return repack(first, type);
    case Op::pack_half2x16: return repack(rounded(floats(first), {Scalar::f16, 2}), type);
    case Op::unpack_half2x16: return rounded(floats(repack(first, {Scalar::f16, 2})), type);
    case Op::pack_unorm2x16:
    case Op::pack_unorm4x8: return pack_normalized(first, false);
    case Op::pack_snorm2x16:
    case Op::pack_snorm4x8: return pack_normalized(first, true);
    case Op::unpack_unorm2x16:
    case Op::unpack_unorm4x8: return unpack_normalized(first, type, false);
    case Op::unpack_snorm2x16:
    case Op::unpack_snorm4x8: return unpack_normalized(first, type, true);
    default: return rounded(geometry(op, type.lanes(), operands, imm), type);
  }
}

}  // namespace mezzo::ir
