// From the RDNA2 manual, sections 12.7 to 12.12. Arithmetic on 16-bit and 32-bit floats is done in doubles
// and rounded once afterwards, which gives the correctly rounded result for all but a 32-bit fused
// multiply-add. Transcendentals come out correctly rounded too, where the hardware is only within an ulp or
// so.
#include "backend/rdna2/sim/vector_math.h"

#include <algorithm>
#include <cfloat>
#include <numbers>

#include "backend/rdna2/sim/numbers.h"

namespace mezzo::rdna2::sim {
namespace {

using enum Opcode;

double minimum(double a, double b) { return a == b && std::signbit(a) ? a : a < b || std::isnan(b) ? a : b; }
double maximum(double a, double b) { return a == b && !std::signbit(a) ? a : a > b || std::isnan(b) ? a : b; }

double median(double a, double b, double c) {
  if (std::isnan(a) || std::isnan(b) || std::isnan(c)) return minimum(minimum(a, b), c);
  const double largest = maximum(maximum(a, b), c);
  return largest == a ? maximum(b, c) : largest == b ? maximum(a, c) : maximum(a, b);
}

double fused_single(double a, double b, double c) { return std::fma(float(a), float(b), float(c)); }

/// Never reaches 1, even where the exact value would round to it.
double fraction(double value, int precision) {
  return std::min(value - std::floor(value), 1 - std::ldexp(1, -precision));
}

/// Exact at multiples of a quarter turn.
double sine_of_turns(double turns) {
  const double reduced = turns - std::nearbyint(turns);
  if (turns == 0) return turns;
  return std::sin(2 * std::numbers::pi *
                  (std::fabs(reduced) > 0.25 ? std::copysign(0.5, reduced) - reduced : reduced));
}
double cosine_of_turns(double turns) {
  return sine_of_turns(0.25 - std::fabs(turns - std::nearbyint(turns)));
}

int64_t saturated(double value, int64_t low, int64_t high) {
  return std::isnan(value) ? 0 : int64_t(std::clamp(value, double(low), double(high)));
}

int64_t pair(uint64_t low, uint64_t high) { return int64_t((low & 0xffff) | (high & 0xffff) << 16); }
int64_t normalized(double value, int64_t low, int64_t high) {
  return saturated(std::nearbyint(value * double(high)), low, high);
}

double mantissa_of(double value) {
  int exponent = 0;
  return std::frexp(value, &exponent);
}
int64_t exponent_of(double value) { return std::isfinite(value) && value != 0 ? std::ilogb(value) + 1 : 0; }

struct CubeFace {
  double id, s, t, major;
};

CubeFace cube_face(double x, double y, double z) {
  if (std::fabs(z) >= std::fabs(x) && std::fabs(z) >= std::fabs(y))
    return {z < 0 ? 5.0 : 4.0, z < 0 ? -x : x, -y, 2 * z};
  if (std::fabs(y) >= std::fabs(x)) return {y < 0 ? 3.0 : 2.0, x, y < 0 ? -z : z, 2 * y};
  return {x < 0 ? 1.0 : 0.0, x < 0 ? z : -z, -y, 2 * x};
}

/// The bounds of the division helpers, for one width.
struct DivisionLimits {
  int scale, large_ratio, tiny_numerator, underflow;
  double smallest_normal;
};
constexpr DivisionLimits single_division{64, 96, 23 - 127, -150, FLT_MIN},
    double_division{128, 768, 53 - 1023, -1075, DBL_MIN};

struct Scaled {
  double value;
  bool rescales;
};

/// The manual scales a huge denominator up where the quotient is denormal; that could only overflow, and the
/// sequence that compilers emit gives right quotients only if it is scaled down.
Scaled division_scale(double value, double denominator, double numerator, const DivisionLimits& limits) {
  const auto is_tiny = [&](long double number) { return std::fabs(number) < limits.smallest_normal; };
  const double up = std::ldexp(value, limits.scale), down = std::ldexp(value, -limits.scale);
  if (numerator == 0 || denominator == 0) return {NAN, false};
  if (!std::isfinite(numerator) || !std::isfinite(denominator)) return {value, false};
  if (std::ilogb(numerator) - std::ilogb(denominator) >= limits.large_ratio)
    return {value == denominator ? up : value, true};
  if (is_tiny(denominator)) return {up, false};
  const bool tiny_quotient = is_tiny(static_cast<long double>(numerator) / denominator);
  if (is_tiny(1.0L / denominator))
    return {value == denominator || !tiny_quotient ? down : value, tiny_quotient};
  if (tiny_quotient) return {value == numerator ? up : value, true};
  return {std::ilogb(numerator) <= limits.tiny_numerator ? up : value, false};
}

/// Undoes `division_scale`: a quotient that was scaled down is still large.
double division_rescale(double a, double b, double quotient, const DivisionLimits& limits) {
  return double(
      std::ldexp(std::fmal(a, b, quotient), std::fabs(quotient) >= 1 ? limits.scale : -limits.scale));
}

double division_fixup(double quotient, double denominator, double numerator, const DivisionLimits& limits) {
  if (!std::isfinite(denominator) || !std::isfinite(numerator) || denominator == 0 || numerator == 0)
    return numerator / denominator;
  const double sign = std::signbit(denominator) != std::signbit(numerator) ? -1 : 1;
  if (std::ilogb(numerator) - std::ilogb(denominator) < limits.underflow) return sign * 0;
  return std::copysign(std::isfinite(quotient) ? quotient : INFINITY, sign);
}

/// The bit that v_cmp_class tests: signalling NaN, quiet NaN, then from -infinity up to +infinity.
unsigned class_of(uint64_t bits, OperandType type) {
  const unsigned fraction_bits = type == OperandType::f16 ? 10 : type == OperandType::f32 ? 23 : 52;
  const unsigned exponent_bits = type == OperandType::f16 ? 5 : type == OperandType::f32 ? 8 : 11;
  const uint64_t fraction = bits & low_bits(fraction_bits),
                 exponent = bits >> fraction_bits & low_bits(exponent_bits);
  if (exponent == low_bits(exponent_bits) && fraction) return unsigned(fraction >> (fraction_bits - 1));
  const unsigned magnitude = exponent == low_bits(exponent_bits) ? 3 : exponent ? 2 : fraction ? 1 : 0;
  return bits >> (fraction_bits + exponent_bits) & 1 ? 5 - magnitude : 6 + magnitude;
}

int64_t permute_bytes(uint64_t bytes, uint64_t selectors) {
  int64_t result = 0;
  for (unsigned shift = 0; shift < 32; shift += 8) {
    const unsigned selector = selectors >> shift & 255;
    const int64_t byte = selector < 8    ? bytes >> selector * 8 & 255
                         : selector < 12 ? (bytes >> ((selector - 8) * 16 + 15) & 1) * 255
                                         : (selector > 12) * 255;
    result |= byte << shift;
  }
  return result;
}

int64_t multiply(int64_t a, int64_t b) { return int64_t(uint64_t(a) * uint64_t(b)); }
int64_t low24(int64_t value) { return value & 0xffffff; }

// In a case, a, b and c are one lane's sources as floats, i, j and k the same as integers, and `carry` its
// bit of the mask source.
#define EACH_LANE(statement)                                                                            \
  for (const unsigned lane : Lanes{work.lanes}) {                                                       \
    [[maybe_unused]] const auto &a = work.sources[0][lane].real, &b = work.sources[1][lane].real,       \
                                &c = work.sources[2][lane].real;                                        \
    [[maybe_unused]] const auto &i = work.sources[0][lane].integer, &j = work.sources[1][lane].integer, \
                                &k = work.sources[2][lane].integer;                                     \
    [[maybe_unused]] const int64_t carry = work.mask_in >> lane & 1;                                    \
    statement;                                                                                          \
  }                                                                                                     \
  return true
#define REAL(expression) EACH_LANE(work.result[lane].real = (expression))
#define INTEGER(expression) EACH_LANE(work.result[lane].integer = int64_t(expression))
#define SET_MASK(expression) work.mask_out |= LaneMask(bool(expression)) << lane
#define WITH_CARRY(expression) EACH_LANE(SET_MASK((work.result[lane].integer = (expression)) >> 32))

// clang-format off
#define FLOATS(name) name##_f16 : case name##_f32 : case name##_f64
#define SHORT_FLOATS(name) name##_f16 : case name##_f32
#define INTEGERS(name) name##_i16 : case name##_u16 : case name##_i32 : case name##_u32

bool compute_compare(Computation& work) {
  const OpcodeInfo& row = info(work.opcode);
  if (row.format != Format::vopc) return false;
  if (!row.has(property::compares)) { EACH_LANE(SET_MASK(j >> class_of(i, row.sources[0]) & 1)); }
  const unsigned accepted = unsigned(condition_of(work.opcode));
  if (is_float(row.sources[0])) { EACH_LANE(SET_MASK(outcome_is_in(accepted, a, b))); }
  if (is_signed(row.sources[0])) { EACH_LANE(SET_MASK(outcome_is_in(accepted, i, j))); }
  EACH_LANE(SET_MASK(outcome_is_in(accepted, uint64_t(i), uint64_t(j))));
}

bool compute_float(Computation& work) {
  const DivisionLimits& limits = is_64bit(info(work.opcode).sources[0]) ? double_division : single_division;
  switch (work.opcode) {
    case FLOATS(v_add): case v_pk_add_f16: REAL(a + b);
    case SHORT_FLOATS(v_sub): REAL(a - b);
    case SHORT_FLOATS(v_subrev): REAL(b - a);
    case FLOATS(v_mul): case v_pk_mul_f16: REAL(a * b);
    case v_mul_legacy_f32: REAL(a == 0 || b == 0 ? 0 : a * b);
    case v_fma_f32: case v_fmac_f32: case v_fmaak_f32: case v_fmamk_f32:
    case v_fma_mix_f32: case v_fma_mixlo_f16: case v_fma_mixhi_f16: REAL(fused_single(a, b, c));
    case v_fma_f16: case v_fmac_f16: case v_fmaak_f16: case v_fmamk_f16:
    case v_pk_fma_f16: case v_pk_fmac_f16: case v_dot2_f32_f16: case v_dot2c_f32_f16: REAL(a * b + c);
    case v_fma_f64: REAL(std::fma(a, b, c));
    case v_fma_legacy_f32: case v_fmac_legacy_f32: REAL(a == 0 || b == 0 ? 0 + c : fused_single(a, b, c));
    case FLOATS(v_min): case v_pk_min_f16: REAL(minimum(a, b));
    case FLOATS(v_max): case v_pk_max_f16: REAL(maximum(a, b));
    case SHORT_FLOATS(v_min3): REAL(minimum(minimum(a, b), c));
    case SHORT_FLOATS(v_max3): REAL(maximum(maximum(a, b), c));
    case SHORT_FLOATS(v_med3): REAL(median(a, b, c));
    case FLOATS(v_trunc): REAL(std::trunc(a));
    case FLOATS(v_ceil): REAL(std::ceil(a));
    case FLOATS(v_floor): REAL(std::floor(a));
    case FLOATS(v_rndne): REAL(std::nearbyint(a));
    case v_fract_f16: REAL(fraction(a, 11));
    case v_fract_f32: REAL(fraction(a, FLT_MANT_DIG));
    case v_fract_f64: REAL(fraction(a, DBL_MANT_DIG));
    case FLOATS(v_ldexp): REAL(std::ldexp(a, int(j)));
    case FLOATS(v_frexp_mant): REAL(mantissa_of(a));
    case v_frexp_exp_i16_f16: case v_frexp_exp_i32_f32: case v_frexp_exp_i32_f64: INTEGER(exponent_of(a));
    case FLOATS(v_rcp): case v_rcp_iflag_f32: REAL(1 / a);
    case FLOATS(v_rsq): REAL(1 / std::sqrt(a));
    case FLOATS(v_sqrt): REAL(std::sqrt(a));
    case SHORT_FLOATS(v_exp): REAL(std::exp2(a));
    case SHORT_FLOATS(v_log): REAL(std::log2(a));
    case SHORT_FLOATS(v_sin): REAL(sine_of_turns(a));
    case SHORT_FLOATS(v_cos): REAL(cosine_of_turns(a));
    case v_cubeid_f32: REAL(cube_face(a, b, c).id);
    case v_cubesc_f32: REAL(cube_face(a, b, c).s);
    case v_cubetc_f32: REAL(cube_face(a, b, c).t);
    case v_cubema_f32: REAL(cube_face(a, b, c).major);
    case v_div_scale_f32: case v_div_scale_f64:
      EACH_LANE(const Scaled scaled = division_scale(a, b, c, limits); work.result[lane].real = scaled.value; SET_MASK(scaled.rescales));
    case v_div_fmas_f32: REAL(carry ? division_rescale(a, b, c, limits) : fused_single(a, b, c));
    case v_div_fmas_f64: REAL(carry ? division_rescale(a, b, c, limits) : std::fma(a, b, c));
    case FLOATS(v_div_fixup): REAL(division_fixup(a, b, c, limits));
    default: return false;
  }
}

bool compute_conversion(Computation& work) {
  switch (work.opcode) {
    case v_cvt_f16_f32: case v_cvt_f32_f16: case v_cvt_f32_f64: case v_cvt_f64_f32: REAL(a);
    case v_cvt_f16_i16: case v_cvt_f16_u16: case v_cvt_f32_i32: case v_cvt_f32_u32:
    case v_cvt_f64_i32: case v_cvt_f64_u32: REAL(double(i));
    case v_cvt_i32_f32: case v_cvt_i32_f64: INTEGER(saturated(a, INT32_MIN, INT32_MAX));
    case v_cvt_u32_f32: case v_cvt_u32_f64: INTEGER(saturated(a, 0, UINT32_MAX));
    case v_cvt_i16_f16: INTEGER(saturated(a, INT16_MIN, INT16_MAX));
    case v_cvt_u16_f16: INTEGER(saturated(a, 0, UINT16_MAX));
    case v_cvt_flr_i32_f32: INTEGER(saturated(std::floor(a), INT32_MIN, INT32_MAX));
    case v_cvt_rpi_i32_f32: INTEGER(saturated(std::floor(a + 0.5), INT32_MIN, INT32_MAX));
    case v_cvt_off_f32_i4: REAL(double(sign_extend(i, 4)) / 16);
    case v_cvt_f32_ubyte0: REAL(double(i & 255));
    case v_cvt_f32_ubyte1: REAL(double(i >> 8 & 255));
    case v_cvt_f32_ubyte2: REAL(double(i >> 16 & 255));
    case v_cvt_f32_ubyte3: REAL(double(i >> 24));
    case v_cvt_pk_u8_f32: INTEGER((k & ~(int64_t(255) << j % 4 * 8)) | saturated(std::nearbyint(a), 0, 255) << j % 4 * 8);
    case v_cvt_pkrtz_f16_f32: INTEGER(pair(half_bits(a, true), half_bits(b, true)));
    case SHORT_FLOATS(v_cvt_pknorm_i16): INTEGER(pair(normalized(a, -INT16_MAX, INT16_MAX), normalized(b, -INT16_MAX, INT16_MAX)));
    case SHORT_FLOATS(v_cvt_pknorm_u16): INTEGER(pair(normalized(a, 0, UINT16_MAX), normalized(b, 0, UINT16_MAX)));
    case v_cvt_pk_i16_i32: INTEGER(pair(saturated(double(i), INT16_MIN, INT16_MAX), saturated(double(j), INT16_MIN, INT16_MAX)));
    case v_cvt_pk_u16_u32: INTEGER(pair(saturated(double(i), 0, UINT16_MAX), saturated(double(j), 0, UINT16_MAX)));
    case v_pack_b32_f16: INTEGER(pair(i, j));
    default: return false;
  }
}

bool compute_integer(Computation& work) {
  switch (work.opcode) {
    case INTEGERS(v_add_nc): case v_pk_add_i16: case v_pk_add_u16: INTEGER(i + j);
    case INTEGERS(v_sub_nc): case v_pk_sub_i16: case v_pk_sub_u16: INTEGER(i - j);
    case v_subrev_nc_u32: INTEGER(j - i);
    case v_add_co_u32: case v_add_co_ci_u32: WITH_CARRY(i + j + carry);
    case v_sub_co_u32: case v_sub_co_ci_u32: WITH_CARRY(i - j - carry);
    case v_subrev_co_u32: case v_subrev_co_ci_u32: WITH_CARRY(j - i - carry);
    case v_add3_u32: INTEGER(i + j + k);
    case v_sad_u32: INTEGER(std::abs(i - j) + k);
    case v_mul_lo_u32: case v_mul_lo_u16: case v_pk_mul_lo_u16: INTEGER(multiply(i, j));
    case v_mul_hi_u32: case v_mul_hi_i32: INTEGER(multiply(i, j) >> 32);
    case v_mul_u32_u24: INTEGER(low24(i) * low24(j));
    case v_mul_hi_u32_u24: INTEGER(low24(i) * low24(j) >> 32);
    case v_mad_u32_u24: INTEGER(low24(i) * low24(j) + k);
    case v_mul_i32_i24: INTEGER(sign_extend(i, 24) * sign_extend(j, 24));
    case v_mul_hi_i32_i24: INTEGER(sign_extend(i, 24) * sign_extend(j, 24) >> 32);
    case v_mad_i32_i24: INTEGER(sign_extend(i, 24) * sign_extend(j, 24) + k);
    case v_mad_u16: case v_mad_i16: case v_mad_u32_u16: case v_mad_i32_i16: case v_pk_mad_u16: case v_pk_mad_i16:
    case v_dot2_i32_i16: case v_dot2_u32_u16: INTEGER(i * j + k);
    case v_mad_u64_u32:
      EACH_LANE(uint64_t sum; SET_MASK(__builtin_add_overflow(uint64_t(multiply(i, j)), uint64_t(k), &sum)); work.result[lane].integer = int64_t(sum));
    case v_mad_i64_i32:  // The carry is bit 64 of the exact sum: its sign.
      EACH_LANE(int64_t sum; const bool wrapped = __builtin_add_overflow(i * j, k, &sum); SET_MASK((sum < 0) != wrapped); work.result[lane].integer = sum);
    case INTEGERS(v_min): case v_pk_min_i16: case v_pk_min_u16: INTEGER(std::min(i, j));
    case INTEGERS(v_max): case v_pk_max_i16: case v_pk_max_u16: INTEGER(std::max(i, j));
    case INTEGERS(v_min3): INTEGER(std::min({i, j, k}));
    case INTEGERS(v_max3): INTEGER(std::max({i, j, k}));
    case INTEGERS(v_med3): INTEGER(std::clamp(k, std::min(i, j), std::max(i, j)));
    default: return false;
  }
}

bool compute_bits(Computation& work) {
  const OperandType shifted = info(work.opcode).sources[1];
  const int64_t shift_mask = is_64bit(shifted) ? 63 : is_16bit(shifted) || is_packed(shifted) ? 15 : 31;
  switch (work.opcode) {
    case v_mov_b32: INTEGER(i);
    case v_cndmask_b32: INTEGER(carry ? j : i);
    case v_not_b32: INTEGER(~i);
    case v_and_b32: INTEGER(i & j);
    case v_or_b32: INTEGER(i | j);
    case v_xor_b32: INTEGER(i ^ j);
    case v_xnor_b32: INTEGER(~(i ^ j));
    case v_or3_b32: INTEGER(i | j | k);
    case v_xor3_b32: INTEGER(i ^ j ^ k);
    case v_and_or_b32: INTEGER((i & j) | k);
    case v_xad_u32: INTEGER((i ^ j) + k);
    case v_lshlrev_b16: case v_lshlrev_b32: case v_lshlrev_b64: case v_pk_lshlrev_b16: INTEGER(j << (i & shift_mask));
    case v_lshrrev_b16: case v_lshrrev_b32: case v_lshrrev_b64: case v_pk_lshrrev_b16: INTEGER(uint64_t(j) >> (i & shift_mask));
    case v_ashrrev_i16: case v_ashrrev_i32: case v_ashrrev_i64: case v_pk_ashrrev_i16: INTEGER(j >> (i & shift_mask));
    case v_lshl_add_u32: INTEGER(uint32_t(i << (j & 31)) + k);
    case v_lshl_or_b32: INTEGER(i << (j & 31) | k);
    case v_add_lshl_u32: INTEGER((i + j) << (k & 31));
    case v_bfe_u32: INTEGER(extract_field(i, j & 31, k & 31, false));
    case v_bfe_i32: INTEGER(extract_field(i, j & 31, k & 31, true));
    case v_bfi_b32: INTEGER((i & j) | (~i & k));
    case v_bfm_b32: INTEGER(low_bits(i & 31) << (j & 31));
    case v_alignbit_b32: INTEGER(uint64_t(i << 32 | j) >> (k & 31));
    case v_alignbyte_b32: INTEGER(uint64_t(i << 32 | j) >> (k & 3) * 8);
    case v_perm_b32: INTEGER(permute_bytes(i << 32 | j, k));
    case v_bfrev_b32: INTEGER(reverse_bits(i, 32));
    case v_ffbl_b32: INTEGER(first_one_from_bottom(i));
    case v_ffbh_u32: INTEGER(first_one_from_top(i, 32));
    case v_ffbh_i32: INTEGER(first_unlike_sign(i, 32));
    case v_bcnt_u32_b32: INTEGER(std::popcount(uint64_t(i)) + j);
    case v_mbcnt_lo_u32_b32: INTEGER(std::popcount(i & low_bits(lane)) + j);
    case v_mbcnt_hi_u32_b32: INTEGER(std::popcount(i & low_bits(lane) >> 32) + j);
    default: return false;
  }
}

// clang-format on

}  // namespace

bool works_on_bits(Opcode opcode) {
  return opcode == v_pack_b32_f16 ||
         (info(opcode).format == Format::vopc && !info(opcode).has(property::compares));
}

void compute(Computation& computation) {
  if (!compute_compare(computation) && !compute_float(computation) && !compute_bits(computation) &&
      !compute_integer(computation) && !compute_conversion(computation))
    unsupported("this instruction");
}

}  // namespace mezzo::rdna2::sim
