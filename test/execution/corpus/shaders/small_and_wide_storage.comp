#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
// 8-, 16- and 64-bit values in buffers and shared memory, with neighbours written by other lanes.
layout(local_size_x = 6) in;
layout(binding = 0) uniform Given { f16vec3 halves; i8vec4 bytes; u16vec2 shorts; dvec3 doubles; int64_t big; } given;
layout(binding = 1) buffer Data { int8_t bytes[8]; uint16_t shorts[6]; u8vec3 triples[6]; f16vec3 halves[6]; i64vec3 longs[6]; dvec2 doubles[6]; };
shared int16_t ring[6];

void main() {
  if (gl_WorkGroupID != uvec3(0)) return;
  uint lane = gl_LocalInvocationIndex;
  ring[lane] = int16_t(bytes[lane] - given.bytes[lane & 3u]) * 1111s;
  barrier();
  int16_t neighbour = ring[(lane + 1u) % 6u];
  bytes[lane] = int8_t(neighbour);
  shorts[lane] = uint16_t(neighbour) / (given.shorts.y + 1us);
  triples[lane].zx = unpack8(shorts[lane]);
  halves[lane] = f16vec3(floor(halves[lane].zxy * 8.0hf + given.halves));
  longs[lane] = (longs[lane].yzx + given.big + 1l) * 0x123456789abl * neighbour / 1000003l;
  doubles[lane] = dvec2(longs[lane].xy >> 20) + floor(given.doubles.zx * 100.0);
}
