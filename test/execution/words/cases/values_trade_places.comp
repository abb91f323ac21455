#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
// words-in:  0 1 2 3  0 0 0 0
// words-out: 0x4321 0x1432 0x2143 0x3214  0x12 0x121 0x12 0x121
// Values rotate through a loop that each lane leaves at a different time, at four widths.
layout(local_size_x = 4) in;
layout(std430, binding = 0) buffer Data { uint turns[4]; uint pairs[4]; };

void main() {
  uint lane = gl_LocalInvocationIndex;
  uint a = 1u, b = 2u;
  uint64_t c = 3ul, d = 4ul;
  u16vec2 pair = u16vec2(2, 1);
  bool odd = false, even = true;
  for (uint turn = 0u; turn < turns[lane]; ++turn) {
    uint first = a;
    a = b; b = uint(c); c = d; d = first;
    pair = pair.yx;
    bool was_odd = odd;
    odd = even; even = was_odd;
  }
  turns[lane] = a | b << 4 | uint(c) << 8 | uint(d) << 12;
  pairs[lane] = uint(pair.x) | uint(pair.y) << 4 | uint(odd) << 8;
}
