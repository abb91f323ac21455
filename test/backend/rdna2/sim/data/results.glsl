// Each invocation fills a column of two buffers: one compared exactly, one as floats within a tolerance.
// REFERENCE is defined for lavapipe, where a shader must spell out something that lavapipe lacks.
#extension GL_EXT_shader_explicit_arithmetic_types : require

const uint columns = 128u;
layout(set = 0, binding = 0) buffer Exact { uint exact[]; };
layout(set = 0, binding = 1) buffer Near { float near[]; };
layout(set = 0, binding = 2) readonly restrict buffer Random { uvec4 random[]; };

uint exact_at, near_at;
void start(uint column) { exact_at = near_at = column; }

void put(uint value) { exact[exact_at] = value; exact_at += columns; }
void put(int value) { put(uint(value)); }
void put(ivec2 value) { put(value.x); put(value.y); }
void put(ivec3 value) { put(value.xy); put(value.z); }
void put(uvec4 value) { put(ivec3(value.xyz)); put(value.w); }
void put(float value) { near[near_at] = value; near_at += columns; }
void put(vec2 value) { put(value.x); put(value.y); }
void put(vec4 value) { put(value.xy); put(value.zw); }
// 16-bit results are scaled down so that the tolerance's absolute part covers their rounding.
void put(float16_t value) { put(float(value) / 128.0); }
void put(f16vec2 value) { put(value.x); put(value.y); }
void put(f16vec4 value) { put(value.xy); put(value.zw); }

// From 0 to 1, in steps that a 16-bit float holds, and away from texel edges.
vec4 unit(uvec4 bits) { return (vec4(bits >> 24) * 2.0 + 1.0) / 512.0; }
