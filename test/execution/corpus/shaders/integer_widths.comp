#version 450
// Every integer operation at 8, 16, 32 and 64 bits, on values that differ between lanes and on uniform ones.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 24) in;
layout(binding = 0) buffer Data { uvec4 seeds[24]; uint sums[24][16]; };
layout(binding = 1) uniform Shared { uvec4 common_seed; };

uint sum;
void add(uint word) { sum = sum * 31u + word; }
void add(uint64_t wide) { add(uint(wide)); add(uint(wide >> 32)); }

#define CHECK(slot, T, bits, seed) { \
    T a = T(pack64(seed.xy) * 0x9e3779b97f4a7c15ul), b = T(pack64(seed.zw) * 0xd1342543de82ef95ul >> (seed.x % 64u)); \
    T d = b == T(0) || b == T(-1) ? T(3) : b; \
    int n = int(seed.y % bits); \
    sum = 0u; \
    add(uint64_t(a + b)); add(uint64_t(a - b)); add(uint64_t(a * b)); add(uint64_t(-a)); add(uint64_t(~a & b | a ^ T(77))); \
    add(uint64_t(a / d)); add(uint64_t(a / T(7))); add(uint64_t(a / T(10))); add(uint64_t(a / T(16))); add(uint64_t(a / T(-3))); \
    add(uint64_t((a >> 1 & ~(T(1) << (bits - 1))) % (d & ~(T(1) << (bits - 1)) | T(1)))); \
    add(uint64_t(a << n)); add(uint64_t(a >> n)); add(uint64_t(min(a, b))); add(uint64_t(max(a, b))); \
    add(uint64_t(clamp(a, T(5), T(100)))); add(uint(a < b) + 2u * uint(a >= d) + 4u * uint(a == b)); \
    add(floatBitsToUint(float(a))); add(uint64_t(T(float(a & T(63)) * 1.5))); add(doubleBitsToUint64(double(b))); \
    sums[gl_LocalInvocationIndex][slot] = sum; \
  }
#define CHECK_ALL(first, seed) \
  CHECK(first, int8_t, 8, seed) CHECK(first + 1, uint8_t, 8, seed) CHECK(first + 2, int16_t, 16, seed) \
  CHECK(first + 3, uint16_t, 16, seed) CHECK(first + 4, int, 32, seed) CHECK(first + 5, uint, 32, seed) \
  CHECK(first + 6, int64_t, 64, seed) CHECK(first + 7, uint64_t, 64, seed)

void main() {
  uvec4 own = seeds[gl_LocalInvocationIndex] * 2654435761u + gl_LocalInvocationIndex;
  CHECK_ALL(0, own)
  CHECK_ALL(8, common_seed)
}
