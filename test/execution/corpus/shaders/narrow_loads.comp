#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
// Bytes and shorts that are extended as they are loaded, read both ways, and read through the scalar cache before
// another buffer is written.
layout(local_size_x = 16) in;
layout(std430, binding = 0) readonly buffer Narrow {
  uint8_t bytes[64]; int8_t signed_bytes[64]; uint16_t shorts[64]; int16_t signed_shorts[64]; u8vec4 quads[16];
};
layout(std430, binding = 1) readonly buffer Wide { uint divisor; uint words[16]; };
layout(std430, binding = 2) writeonly buffer Results { ivec4 results[48]; };

void main() {
  uint id = gl_LocalInvocationIndex, slot = 3u * id;
  uint8_t byte = bytes[id + 3u];
  int8_t signed_byte = signed_bytes[2u * id + 1u];
  uint early = words[gl_WorkGroupID.x + 2u] + words[gl_WorkGroupID.x + 3u];
  uint share = (early * 977u) / (divisor | 1u);
  if (id < 9u) results[slot] = ivec4(byte & uint8_t(0xf), int8_t(byte), signed_byte, uint8_t(signed_byte));
  results[slot + 1u] = ivec4(shorts[id], int16_t(shorts[id]), signed_shorts[id + 7u], uint16_t(signed_shorts[id + 7u]));
  results[slot + 2u] = ivec4(quads[id].zx, float(signed_bytes[id]), share + early);
}
