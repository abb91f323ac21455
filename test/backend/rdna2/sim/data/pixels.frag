#version 450
// Interpolation, derivatives, discard and exports.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require

layout(location = 0) in vec4 smooth_input;
layout(location = 1) noperspective in vec2 linear_input;
layout(location = 2) flat in vec2 flat_input;
#ifdef REFERENCE
layout(location = 3) in vec2 half_input;
#else
layout(location = 3) in f16vec2 half_input;
#endif
layout(location = 0) out vec4 first;
layout(location = 1) out vec4 second;
layout(location = 2) out vec4 third;

void main() {
  const float curved = smooth_input.x * smooth_input.y;
  first = smooth_input + vec4(linear_input, flat_input);
  second = vec4(dFdxFine(curved), dFdyFine(curved), dFdxCoarse(linear_input.x), gl_FragCoord.w);
  third = vec4(vec2(f16vec2(half_input) * 2.0hf) / 128.0, gl_FrontFacing ? gl_FragCoord.z : 9.0, 0.0);
  for (int step = 0; step < int(gl_FragCoord.x) % 4; ++step) {
    if (int(gl_FragCoord.y) == step * 2 + 1) discard;
    third.w += 1.0;
  }
  gl_FragDepth = gl_FragCoord.x / 32.0;
}
