#version 450
// Each built-in float function at 32 bits and, where the mode allows, at 16.
layout(location = 0) in vec4 wide;
layout(location = 1) in mediump vec4 narrow;
layout(location = 0) out vec4 results[22];

#define FUNCTIONS(first, v) \
  results[first] = vec4(sin(v.x * 3.0), cos(v.y * 3.0), tan(v.z), atan(v.w * 4.0)); \
  results[first + 1] = vec4(asin(v.x * 0.7), acos(v.y * 0.7), atan(v.z - 0.5, v.w - 0.5), radians(v.x) + degrees(v.y)); \
  results[first + 2] = vec4(sinh(v.x * 3.0), cosh(v.y * 3.0), tanh(v.z * 6.0), asinh(v.w * 300.0)); \
  results[first + 3] = vec4(acosh(abs(v.x) + 1.1), atanh(v.y * 0.7), pow(abs(v.z), v.w * 3.0), inversesqrt(abs(v.x))); \
  results[first + 4] = vec4(exp(v.x * 4.0), exp2(v.y), log(abs(v.z)), log2(abs(v.w))); \
  results[first + 5] = vec4(mod(v.x * 9.0, v.y), smoothstep(0.2, 0.9, v.z), mix(v.x, v.y, v.w), sqrt(abs(v.w))); \
  results[first + 6] = vec4(normalize(v.xyz * 200.0), distance(v.xy * 200.0, v.zw)); \
  results[first + 7] = vec4(reflect(v.xy, normalize(v.zw)), refract(normalize(v.xy), normalize(v.zw), v.x + 0.5)); \
  results[first + 8] = vec4(faceforward(v.xyz, v.yzw - 0.5, v.wxy), determinant(mat3(v.xyz, v.wzx, v.yxw))); \
  results[first + 9] = inverse(mat4(v, v.yzwx, v.wxzy, v.zwyx) + mat4(3.0))[1] + (outerProduct(v, v.yx) * v.zw); \
  results[first + 10] = vec4(round(v.x * 7.3), sign(v.y), fract(v.z * 3.0), ldexp(v.w, 3));

void main() {
  FUNCTIONS(0, wide)
  FUNCTIONS(11, narrow)
  gl_Position = wide;
}
