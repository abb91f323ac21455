#version 450
// float16_t and int16_t written out: varyings, packed arithmetic, loops that carry pairs, and selects.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
layout(location = 0) in f16vec4 tint;
layout(location = 1) flat in ivec4 counts;
layout(location = 2) in vec4 wide;
layout(location = 0) out f16vec4 colour;
layout(location = 1) out ivec4 numbers;

void main() {
  f16vec4 sum = f16vec4(wide) * 0.5hf;
  i16vec4 total = i16vec4(counts);
  for (int i = 0; i < (counts.x & 3) + 1; ++i) {
    sum = fma(sum.yxwz, tint, -sum * 0.25hf) + abs(tint.x);
    total = max(total.wzyx * total + i16vec4(1, 2, 3, 4), total >> 1) - (total << int16_t(i));
  }
  colour = counts.y > 1 ? clamp(sum, -tint * tint, f16vec4(4)) : min(sum.zzxy, 2.0hf) + dot(sum, tint);
  numbers = ivec4(abs(total)) + ivec4(u16vec4(total) & uint16_t(0x8f0f));
}
