// Integer arithmetic, which wraps, so nearly every rule is exact.
#include "ir/rules/conditions.h"
#include "ir/rules/notation.h"

namespace mezzo::ir {
namespace notation {
namespace {

bool k_is_power_of_two(const Match& m) { return is_power_of_two(m, m.k); }
bool k_is_positive_power_of_two(const Match& m) { return is_power_of_two(m, m.k) && is_not_negative(m, m.k); }
bool both_are_not_negative(const Match& m) { return is_not_negative(m, m.b) && is_not_negative(m, m.a); }
bool b_is_constant(const Match& m) { return m.b.is_constant(); }

bool a_is_below_k(const Match& m) {
  const uint64_t most = bits(m, m.a).most;
  return each_int(m, m.k, [&](uint64_t lane) { return most < lane; });
}

bool a_is_at_most_k(const Match& m) {
  const uint64_t most = bits(m, m.a).most;
  return each_int(m, m.k, [&](uint64_t lane) { return most <= lane; });
}

bool k_keeps_all_of_a(const Match& m) {
  const uint64_t possible = bits(m, m.a).possible;
  return each_int(m, m.k, [&](uint64_t lane) { return (possible & ~lane) == 0; });
}

bool k_keeps_none_of_a(const Match& m) {
  const uint64_t possible = bits(m, m.a).possible;
  return each_int(m, m.k, [&](uint64_t lane) { return (possible & lane) == 0; });
}

bool k_has_a_bit_that_a_lacks(const Match& m) {
  const uint64_t possible = bits(m, m.a).possible;
  return each_int(m, m.k, [&](uint64_t lane) { return (lane & ~possible) != 0; });
}

bool shifts_add_up(const Match& m) {
  const unsigned width = m.type.width();
  return type_of(m, m.j) == type_of(m, m.k) &&
         each_int(m, m.j, m.k, [&](uint64_t x, uint64_t y) { return x < width && y < width - x; });
}

bool k_shifts_out_all_of_a(const Match& m) {
  const uint64_t possible = bits(m, m.a).possible;
  return each_int(m, m.k, [&](uint64_t count) { return possible >> (count & (m.type.width() - 1)) == 0; });
}

constexpr auto integer_table = rule_table({
    exact(ineg(ineg(a)), a),
    exact(ineg(isub(a, b)), isub(b, a)),
    exact(inot(inot(a)), a),
    exact(iabs(ineg(a)), iabs(a)),
    exact(iabs(iabs(a)), iabs(a)),
    exact(iabs(a), a).WHEN(is_not_negative(m, m.a)),

    exact(iadd(a, 0), a),
    exact(iadd(a, ineg(b)), isub(a, b)),
    exact(iadd(isub(a, b), b), a),
    exact(iadd(iadd(a, j), k), iadd(a, iadd(j, k))),
    exact(iadd(isub(j, a), k), isub(iadd(j, k), a)),
    exact(iadd(inot(a), 1), ineg(a)),
    exact(iadd(imul(a, k), a), imul(a, iadd(k, 1))),
    exact(iadd(select(a, j, k), b), select(a, iadd(j, b), iadd(k, b))).when(b_is_constant),
    exact(isub(a, a), 0),
    exact(isub(0, a), ineg(a)),
    exact(isub(a, k), iadd(a, ineg(k))),
    exact(isub(a, ineg(b)), iadd(a, b)),
    exact(isub(iadd(a, b), a), b),
    exact(isub(a, iadd(a, b)), ineg(b)),
    exact(isub(a, isub(a, b)), b),
    exact(isub(k, iadd(a, j)), isub(isub(k, j), a)),

    exact(imul(a, 0), 0),
    exact(imul(a, 1), a),
    exact(imul(a, -1), ineg(a)),
    exact(imul(imul(a, j), k), imul(a, imul(j, k))),
    exact(imul(ishl(a, j), k), imul(a, ishl(k, j))),
    exact(imul(ineg(a), k), imul(a, ineg(k))),
    exact(imul(a, k), ishl(a, find_lsb(k))).when(k_is_power_of_two),
    exact(imul(select(a, j, k), b), select(a, imul(j, b), imul(k, b))).when(b_is_constant),
    exact(imul(select(a, 1, 0), b), select(a, b, 0)),
    exact(imul_high(a, 0), 0),
    exact(umul_high(a, 0), 0),
    exact(idiv(a, 1), a),
    exact(idiv(a, -1), ineg(a)),
    exact(idiv(a, b), udiv(a, b)).when(both_are_not_negative),
    exact(udiv(a, k), ushr(a, find_lsb(k))).when(k_is_power_of_two),
    exact(udiv(a, k), 0).when(a_is_below_k),
    exact(imod(a, k), iand(a, isub(k, 1))).when(k_is_positive_power_of_two),
    exact(imod(a, b), umod(a, b)).when(both_are_not_negative),
    exact(umod(a, k), iand(a, isub(k, 1))).when(k_is_power_of_two),
    exact(umod(a, k), a).when(a_is_below_k),

    exact(imin(a, a), a),
    exact(imax(a, a), a),
    exact(umin(a, a), a),
    exact(umax(a, a), a),
    exact(umin(a, 0), 0),
    exact(umax(a, 0), a),
    exact(umin(a, k), a).when(a_is_at_most_k),
    exact(imax(a, 0), a).WHEN(is_not_negative(m, m.a)),
    exact(imax(a, ineg(a)), iabs(a)),
    exact(imin(imin(a, j), k), imin(a, imin(j, k))),
    exact(imax(imax(a, j), k), imax(a, imax(j, k))),
    exact(umin(umin(a, j), k), umin(a, umin(j, k))),
    exact(umax(umax(a, j), k), umax(a, umax(j, k))),
    exact(uclamp(a, 0, b), umin(a, b)),
    exact(iclamp(a, 0, b), imin(a, b)).WHEN(is_not_negative(m, m.a)),

    exact(iand(a, a), a),
    exact(iand(a, inot(a)), 0),
    exact(iand(iand(a, j), k), iand(a, iand(j, k))),
    exact(iand(iand(a, b), b), iand(a, b)),
    exact(iand(ior(a, b), b), b),
    exact(iand(a, k), 0).when(k_keeps_none_of_a),
    exact(iand(a, k), a).when(k_keeps_all_of_a),
    exact(iand(ior(a, b), k), iand(b, k)).when(k_keeps_none_of_a),
    exact(ior(a, a), a),
    exact(ior(a, 0), a),
    exact(ior(a, -1), -1),
    exact(ior(a, inot(a)), -1),
    exact(ior(ior(a, j), k), ior(a, ior(j, k))),
    exact(ior(ior(a, b), b), ior(a, b)),
    exact(ior(iand(a, b), b), b),
    exact(ior(iand(a, j), iand(a, k)), iand(a, ior(j, k))),
    exact(ixor(a, a), 0),
    exact(ixor(a, 0), a),
    exact(ixor(a, -1), inot(a)),
    exact(ixor(ixor(a, b), b), a),
    exact(ixor(ixor(a, j), k), ixor(a, ixor(j, k))),

    exact(ishl(a, 0), a),
    exact(ishr(a, 0), a),
    exact(ushr(a, 0), a),
    exact(ishl(0, a), 0),
    exact(ishr(0, a), 0),
    exact(ushr(0, a), 0),
    exact(ishl(ishl(a, j), k), ishl(a, iadd(j, k))).when(shifts_add_up),
    exact(ishr(ishr(a, j), k), ishr(a, iadd(j, k))).when(shifts_add_up),
    exact(ushr(ushr(a, j), k), ushr(a, iadd(j, k))).when(shifts_add_up),
    exact(ishl(select(a, j, k), b), select(a, ishl(j, b), ishl(k, b))).when(b_is_constant),
    exact(ishl(imul(a, j), k), imul(a, ishl(j, k))),
    exact(ishl(ushr(a, k), k), iand(a, ishl(-1, k))),
    exact(ishl(ishr(a, k), k), iand(a, ishl(-1, k))),
    exact(ushr(ishl(a, k), k), iand(a, ushr(-1, k))),
    exact(ushr(a, k), 0).when(k_shifts_out_all_of_a),
    exact(ishr(a, b), ushr(a, b)).WHEN(is_not_negative(m, m.a)),
    exact(ubitfield_extract(a, b, 0), 0),
    exact(ibitfield_extract(a, b, 0), 0),
    exact(bitfield_insert(a, b, c, 0), a),
    exact(bit_reverse(bit_reverse(a)), a),

    exact(ieq(a, a), true),
    exact(ine(a, a), false),
    exact(ilt(a, a), false),
    exact(ile(a, a), true),
    exact(ult(a, a), false),
    exact(ule(a, a), true),
    exact(ieq(iadd(a, j), k), ieq(a, isub(k, j))),
    exact(ine(iadd(a, j), k), ine(a, isub(k, j))),
    exact(ieq(isub(a, b), 0), ieq(a, b)),
    exact(ine(isub(a, b), 0), ine(a, b)),
    exact(ieq(ixor(a, b), 0), ieq(a, b)),
    exact(ine(ixor(a, b), 0), ine(a, b)),
    exact(ieq(a, k), false).when(a_is_below_k),
    exact(ine(a, k), true).when(a_is_below_k),
    exact(ieq(a, k), false).when(k_has_a_bit_that_a_lacks),
    exact(ine(a, k), true).when(k_has_a_bit_that_a_lacks),
    exact(ult(a, 0), false),
    exact(ule(0, a), true),
    exact(ult(a, k), true).when(a_is_below_k),
    exact(ule(k, a), false).when(a_is_below_k),
    exact(ule(a, k), true).when(a_is_at_most_k),
    exact(ult(k, a), false).when(a_is_at_most_k),
    exact(ieq(select(a, j, k), b), select(a, ieq(j, b), ieq(k, b))).when(b_is_constant),
    exact(ine(select(a, j, k), b), select(a, ine(j, b), ine(k, b))).when(b_is_constant),
    exact(ilt(select(a, j, k), b), select(a, ilt(j, b), ilt(k, b))).when(b_is_constant),
    exact(ilt(b, select(a, j, k)), select(a, ilt(b, j), ilt(b, k))).when(b_is_constant),
    exact(ilt(a, b), ult(a, b)).WHEN((m.a.is_constant() || m.b.is_constant()) && both_are_not_negative(m)),
    exact(ile(a, b), ule(a, b)).WHEN((m.a.is_constant() || m.b.is_constant()) && both_are_not_negative(m)),
});

}  // namespace
}  // namespace notation

constinit const RuleSet integer_rules = notation::integer_table.set();

}  // namespace mezzo::ir
