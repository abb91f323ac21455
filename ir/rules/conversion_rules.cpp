// Conversions. One that the source wrote always rounds; one that precision lowering inserted may be undone.
#include "ir/rules/conditions.h"
#include "ir/rules/notation.h"

namespace mezzo::ir {
namespace notation {
namespace {

bool restores_a(const Match& m) { return type_of(m, m.a) == m.type; }
bool widens_a(const Match& m) { return type_of(m, m.a).width() < m.type.width(); }
bool a_has_16_bits(const Match& m) { return type_of(m, m.a).width() == 16; }

constexpr auto conversion_table = rule_table({
    exact(narrow(widen(a)), a),
    exact(narrow(f2f(a)), a).when(restores_a),
    exact(narrow(select(a, j, k)), select(a, narrow(j), narrow(k))),
    inexact(widen(narrow(a)), a),
    exact(widen(select(a, j, k)), select(a, widen(j), widen(k))),
    exact(inarrow(iwiden(a)), a),
    exact(inarrow(uwiden(a)), a),
    exact(inarrow(select(a, j, k)), select(a, inarrow(j), inarrow(k))),
    inexact(iwiden(inarrow(a)), a),
    inexact(uwiden(inarrow(a)), a),
    exact(iwiden(select(a, j, k)), select(a, iwiden(j), iwiden(k))),
    exact(uwiden(select(a, j, k)), select(a, uwiden(j), uwiden(k))),

    exact(f2f(f2f(a)), f2f(a)).when(a_has_16_bits),
    exact(f2i(ftrunc(a)), f2i(a)),
    exact(f2u(ftrunc(a)), f2u(a)),
    exact(f2i(ffloor(a)), f2i(a)).WHEN(range(m, m.a).low >= 0),
    exact(f2u(ffloor(a)), f2u(a)),
    inexact(i2f(f2i(a)), ftrunc(a))
        .WHEN(restores_a(m) && !may_run_at_16_bits(m)),  // -0, and what is out of range
    exact(f2i(select(a, j, k)), select(a, f2i(j), f2i(k))),
    exact(i2f(select(a, j, k)), select(a, i2f(j), i2f(k))),
    exact(u2f(select(a, j, k)), select(a, u2f(j), u2f(k))),
    exact(itrunc(sext(a)), a).when(restores_a),
    exact(itrunc(zext(a)), a).when(restores_a),
    exact(itrunc(itrunc(a)), itrunc(a)),
    exact(itrunc(sext(a)), sext(a)).when(widens_a),
    exact(itrunc(zext(a)), zext(a)).when(widens_a),
    exact(sext(sext(a)), sext(a)),
    exact(sext(zext(a)), zext(a)),
    exact(zext(zext(a)), zext(a)),

    exact(bitcast(a), a).when(restores_a),
    exact(bitcast(bitcast(a)), bitcast(a)),
    exact(repack(a), a).when(restores_a),
    exact(repack(repack(a)), a).when(restores_a),
    exact(low_half(join_halves(a, b)), a),
    exact(high_half(join_halves(a, b)), b),
    exact(low_half(bitcast(a)), low_half(a)),
    exact(high_half(bitcast(a)), high_half(a)),
    exact(low_half(zext(a)), zext(a)),
    exact(low_half(sext(a)), sext(a)),
    exact(high_half(zext(a)), 0),
    exact(join_halves(low_half(a), high_half(a)), bitcast(a)),
});

}  // namespace
}  // namespace notation

constinit const RuleSet conversion_rules = notation::conversion_table.set();

}  // namespace mezzo::ir
