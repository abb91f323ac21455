#version 310 es
// Tone mapping of an HDR scene. The curve is white long before 16, so limiting the light there keeps it in 16 bits.
precision mediump float;

layout(set = 0, binding = 0) uniform mediump sampler2D scene;
layout(set = 0, binding = 1) uniform Camera { float exposure; float vignette; };

layout(location = 0) in highp vec2 uv;
layout(location = 0) out vec4 colour;

vec3 filmic(vec3 light) {
  vec3 numerator = light * (2.51 * light + 0.03);
  vec3 denominator = light * (2.43 * light + 0.59) + 0.14;
  return numerator / denominator;
}

void main() {
  vec2 offset = uv - 0.5;
  float shade = 1.0 - vignette * dot(offset, offset);
  vec3 exposed = texture(scene, uv).rgb * (exposure * shade);
  colour = vec4(sqrt(filmic(min(exposed, 16.0))), 1.0);
}
