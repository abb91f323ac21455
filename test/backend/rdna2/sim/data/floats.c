// Floating-point arithmetic whose result IEEE 754 fixes to the bit.
#define PHASES 1
#include "kernel.h"

#define FMA __builtin_elementwise_fma
#define ABS __builtin_elementwise_abs
// Adding zero hides the sign of a zero minimum, which processors choose differently.
#define COMMON(type, suffix)                                                                           \
  INLINE GLOBAL u64* common_##type(GLOBAL u64* row, type a, type b, type c, type uniform, i32 n) {     \
    const type results[] = {                                                                           \
        a + b, a - c, b - uniform, a * b, -a * ABS(c), FMA(a, b, c), FMA(-a, c, ABS(b)),               \
        FMA(a, c, (type)41), FMA(b, (type)0.375, c), FMA(a, uniform, b + c), MIN(a, b) + 0, MAX(b, c) + 0, \
        MIN(MIN(a, c), b * c) + 0, MAX(MAX(a, c), b * 3) + 0, MIN(MAX(a * c, (type)0), (type)1) + 0,    \
        MIN(MAX(b + 1, (type)2), (type)4), __builtin_elementwise_floor(a), __builtin_elementwise_ceil(b), \
        __builtin_elementwise_trunc(c), __builtin_elementwise_roundeven(a), __builtin_elementwise_copysign(a, b), \
        a < b ? -c : ABS(a), (type)(i16)n, (type)(u16)n, (type)__builtin_ldexp##suffix(a, n % 8)};     \
    _Pragma("unroll") for (u32 index = 0; index < sizeof results / sizeof(type); ++index) PUT(bits_##type(results[index])); \
    PUT(__builtin_isfpclass(a, 0x2a4)), PUT(__builtin_isfpclass(b, 0x158));                            \
    PUT(ABS(a) < 30000 ? (i16)a : 0), PUT(b >= 0 && b < 60000 ? (u16)b : 0);                           \
    return row;                                                                                        \
  }
#ifndef __AMDGCN__
#define __builtin_ldexpf16 __builtin_ldexpf
#endif
COMMON(f16, f16)
COMMON(f32, f)
COMMON(f64, )

typedef f16 f16x2 __attribute__((ext_vector_type(2)));
INLINE u64 bits_pair(f16x2 pair) { return bits_f16(pair.x) | bits_f16(pair.y) << 16; }

INLINE GLOBAL u64* pairs(GLOBAL u64* row, f16x2 a, f16x2 b, f16x2 c, f32 wide) {
  PUT(bits_pair(a + b.yx)), PUT(bits_pair(a.xx - c)), PUT(bits_pair(a * -b.yy)), PUT(bits_pair(FMA(a, b, c)));
  PUT(bits_pair(MIN(a, c) + (f16)0)), PUT(bits_pair(MAX(b, c) + (f16)0)), PUT(bits_pair(a * (f16)2)), PUT(bits_pair(b * (f16x2){1.5, -7}));
  PUT(bits_pair(a + (f16x2){0, 1})), PUT(bits_pair(FMA(c, (f16x2){a.x, -a.y}, b)));
  PUT(bits_pair((f16x2){__builtin_elementwise_floor(a.y), __builtin_elementwise_ceil(b.y)} * c));
  PUT(bits_f32(FMA((f32)a.y, wide, -(f32)b.x))), PUT(bits_f32(FMA(ABS((f32)c.x), (f32)c.y, 2.0f)));
  PUT(bits_pair(c * (f16x2){FMA((f32)a.x, wide, (f32)b.y), FMA((f32)b.x, wide, (f32)c.y)}));
  PUT(a.y < b.y ? 4 : 5), PUT(bits_f32(c.y));
  return row;
}

// Small whole numbers make every step exact, however a dot product rounds.
INLINE GLOBAL u64* dot_products(GLOBAL u64* row, u64 n) {
#pragma clang fp contract(fast)
  f16x2 a = {(i8)n, (i8)(n >> 8)}, b = {(i8)(n >> 16), (i8)(n >> 24)};
  f32 sum = (i16)(n >> 32);
  HIDE(a, "v");
  HIDE(b, "v");
  PUT((i32)((f32)a.x * (f32)b.x + ((f32)a.y * (f32)b.y + sum)));
  PUT((i32)((f32)b.x * (f32)a.x + ((f32)b.y * (f32)a.y - sum)));
  PUT((i32)((f32)a.x * (f32)a.x + ((f32)a.y * (f32)a.y + 2.0f)));
  return row;
}

INLINE GLOBAL u64* wide(GLOBAL u64* row, f32 a, f32 b, f64 x, f64 y, u64 n) {
  int exponent;
  PUT(bits_f32(a / b)), PUT(bits_f64(x / y)), PUT(bits_f32(__builtin_sqrtf(a))), PUT(bits_f64(__builtin_sqrt(y)));
  PUT(bits_f32(a * 0x1p90f / (b * 0x1p-12f))), PUT(bits_f64(x * 0x1p900 / y)), PUT(bits_f64(x * 0x1p-1000 / (y * 0x1p40)));
  PUT(bits_f64(x * 0x1p-30 / (y * 0x1p1010)));
  PUT(bits_f32(__builtin_frexpf(a, &exponent))), PUT(__builtin_isfinite(a) ? exponent : 0);
  PUT(bits_f64(__builtin_frexp(x, &exponent))), PUT(__builtin_isfinite(x) ? exponent : 0);
  PUT(bits_f16(a)), PUT(bits_f64(b)), PUT(bits_f32(x)), PUT(bits_f32((i32)n)), PUT(bits_f32((u32)n)), PUT(bits_f32((i64)n));
  PUT(bits_f64((i32)n)), PUT(bits_f64(n)), PUT(bits_f32((u8)n)), PUT(bits_f32((u8)(n >> 8))), PUT(bits_f32((u8)(n >> 16))), PUT(bits_f32((u8)(n >> 24)));
  PUT(ABS(a) < 1e9f ? (i32)a : 0), PUT(b >= 0 && b < 1e9f ? (u32)b : 0), PUT(ABS(x) < 1e9 ? (i32)x : 0), PUT(y >= 0 && y < 1e9 ? (u32)y : 0);
  PUT(ABS(x) < 1e18 ? (i64)x : 0);
  return row;
}

INLINE void phase(u32 number, u32 lane, const GLOBAL Inputs* restrict in, GLOBAL u64* restrict out) {
  GLOBAL u64* row = out + lane;
  const u64 n = in->integers[0][lane];
  const GLOBAL f16x2* halves = (const GLOBAL f16x2*)in->halves + lane;
  row = common_f16(row, in->halves[0][lane], in->halves[1][lane], in->halves[2][lane], in->halves[0][2], n);
  row = common_f32(row, in->floats[0][lane], in->floats[1][lane], in->floats[2][lane], in->floats[0][2], n);
  row = common_f64(row, in->doubles[0][lane], in->doubles[1][lane], in->doubles[2][lane], in->doubles[0][2], n);
  row = pairs(row, halves[0], halves[LANES], halves[2 * LANES], in->floats[1][lane]);
  wide(dot_products(row, n), in->floats[1][lane], in->floats[2][lane], in->doubles[1][lane], in->doubles[2][lane], n);
}
