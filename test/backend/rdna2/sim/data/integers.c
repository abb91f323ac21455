// Integer arithmetic, once on per-lane values and once on uniform ones, which go to the scalar unit.
#define PHASES 1
#include "kernel.h"

#define COMMON(type, width)                                                                   \
  INLINE GLOBAL u64* common_##type(GLOBAL u64* row, type a, type b, type c) {                 \
    const u32 shift = c & (width - 1);                                                        \
    PUT((type)(a + b)), PUT((type)(a - c)), PUT((type)(a * b)), PUT((type)(b * c + a));       \
    PUT((type)(a << shift)), PUT((type)(b >> shift)), PUT(MIN(a, c)), PUT(MAX(b, c));         \
    PUT(MIN(MIN(a, b), (type)(c ^ 1))), PUT(MAX(MAX(a, b), (type)(c ^ 2)));                   \
    PUT(MIN(MAX(a, (type)20), (type)1000));                                                   \
    PUT(__builtin_elementwise_add_sat(a, c)), PUT(__builtin_elementwise_sub_sat(b, c));       \
    PUT((type)(a & b)), PUT((type)(a | c)), PUT((type)(b ^ c)), PUT((type)~a);                \
    PUT((type)(a & ~c)), PUT((type)(b | ~c)), PUT((type) ~(a ^ b)), PUT((type) ~(b & c));     \
    PUT((type) ~(a | b)), PUT((type)(1000 - a));                                              \
    PUT(a < b ? a + 1 : c), PUT(a <= c ? b : c), PUT(b == c ? a : 9), PUT(a != b ? c : 9);    \
    PUT(b > c ? a : 8), PUT(c >= (type)(a ^ 1) ? b : 7);                                      \
    if (b != 0 && b != (type)-1) *row = (type)(a / b) ^ (type)(c % b);                        \
    return row + LANES;                                                                       \
  }
COMMON(u16, 16)
COMMON(i16, 16)
COMMON(u32, 32)
COMMON(i32, 32)
COMMON(u64, 64)
COMMON(i64, 64)

INLINE i32 low24(u32 value) { return (i32)(value << 8) >> 8; }

INLINE GLOBAL u64* words(GLOBAL u64* row, u32 a, u32 b, u32 c) {
  PUT((u64)a * b >> 32), PUT((u32)((i64)(i32)a * (i32)c >> 32)), PUT((u64)b * c + ((u64)a << 7));
  PUT((i64)(i32)b * (i32)c + ((i64)a << 9));
  PUT((a & 0xffffff) * (b & 0xffffff)), PUT(low24(a) * low24(c)), PUT((b >> 8) * (c >> 8) + a);
  PUT(low24(b) * low24(c) + a), PUT((u64)(a >> 8) * (c >> 9)), PUT((i64)low24(a >> 1) * low24(b >> 2));
  PUT((a ^ 77) + (b ^ 78) + c), PUT((a + 5) | (b + 6) | c), PUT((a + 7) ^ (b + 8) ^ c), PUT(((a + 9) & b) | c);
  PUT(((a + 1) << 3) + c), PUT(((a + 2) << (b & 31)) | c), PUT(((a ^ 3) + c) << 5), PUT(((a + 3) ^ b) + c);
  PUT((b << 1) + c), PUT((b << 2) + a), PUT((c << 4) + a);
  PUT(a >> 5 & 0x7ff), PUT((i32)(b << 7) >> 20), PUT(a >> (b & 31) & ((1u << (c & 31)) - 1));
  PUT(((a + 4) & b) | (~(a + 4) & c)), PUT(((1u << (a & 31)) - 1) << (b & 31));
  PUT(__builtin_rotateright32(a, b)), PUT(__builtin_bswap32(c)), PUT(__builtin_bitreverse32(a));
  PUT(__builtin_popcount(a) + b), PUT(__builtin_popcount(~c)), PUT(a ? __builtin_clz(a) : -1), PUT(b ? __builtin_ctz(b) : -1);
  PUT((i32)(i8)a), PUT((i32)(i16)b), PUT((u32)__builtin_elementwise_abs((i32)c));
  PUT((a & 0xffff) | b << 16), PUT((a & 0xffff) | (c & 0xffff0000)), PUT(b >> 16 | (c & 0xffff0000));
  PUT((a >> 8 & 255) * (b >> 16)), PUT((i8)(a >> 16) + (i16)(c >> 16)), PUT(MAX(a, b) - MIN(a, b) + c);
  PUT(a | 0x40000), PUT(b & ~0x200000u), PUT(c * 1234), PUT(a + 4321), PUT(b & 0x400 ? a : c), PUT(c & 0x20 ? 4 : b);
  return row;
}

INLINE GLOBAL u64* double_words(GLOBAL u64* row, u64 a, u64 b) {
  PUT(__builtin_bitreverse64(a)), PUT(__builtin_popcountl(b)), PUT(a ? __builtin_clzl(a) : 64), PUT(b ? __builtin_ctzl(b) : 64);
  PUT((i64)(a << 24) >> 24);
  return row;
}

#define PAIRS(type)                                                                               \
  typedef type type##x2 __attribute__((ext_vector_type(2)));                                      \
  INLINE GLOBAL u64* pairs_##type(GLOBAL u64* row, u32 first, u32 second, u32 third) {            \
    type##x2 a = BITS(type##x2, first), b = BITS(type##x2, second), c = BITS(type##x2, third); \
    PUT(BITS(u32, a + b.yx)), PUT(BITS(u32, a.xx - c)), PUT(BITS(u32, a * b)), PUT(BITS(u32, b * c + a)); \
    PUT(BITS(u32, a << (c & 15))), PUT(BITS(u32, b >> (c & 15))), PUT(BITS(u32, MIN(a, b)));      \
    PUT(BITS(u32, MAX(a, c.yy))), PUT(BITS(u32, a + (type)3)), PUT(BITS(u32, b * (type##x2){-2, 700})); \
    PUT(BITS(u32, __builtin_elementwise_add_sat(a, c))), PUT(BITS(u32, __builtin_elementwise_sub_sat(b, c))); \
    PUT((u32)(a.x * c.x + a.y * c.y + second)), PUT((u32)(a.x * b.x + third));                    \
    return row;                                                                                   \
  }
PAIRS(u16)
PAIRS(i16)

INLINE GLOBAL u64* all(GLOBAL u64* row, const GLOBAL Inputs* in, u32 index) {
  const u64 a = in->integers[0][index], b = in->integers[1][index], c = in->integers[2][index];
  row = common_u16(row, a, b, c), row = common_i16(row, b, c, a);
  row = common_u32(row, a, b, c), row = common_i32(row, b, c, a);
  row = common_u64(row, a, b, c), row = common_i64(row, b, c, a);
  row = pairs_u16(row, a, b, c), row = pairs_i16(row, b, c, a);
  return double_words(words(row, c, a, b), a, b);
}

INLINE void phase(u32 number, u32 lane, const GLOBAL Inputs* restrict in, GLOBAL u64* restrict out) {
#pragma nounroll
  for (u32 index = 0; index < LANES; ++index) all(out + index, in, index);
  all(out + ROWS / 2 * LANES + lane, in, lane);
}
