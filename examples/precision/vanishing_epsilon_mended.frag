#version 310 es
// Tints a sprite that has premultiplied alpha. The guard of the division is above 2^-14, the least 16-bit float
// that every GPU keeps.
precision mediump float;

layout(set = 0, binding = 0) uniform mediump sampler2D sprite;
layout(set = 0, binding = 1) uniform Style { vec3 tint; float saturation; };

layout(location = 0) in highp vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
  vec4 texel = texture(sprite, uv);
  vec3 premultiplied = min(texel.rgb, texel.a);
  vec3 straight = premultiplied / max(texel.a, 1e-4);
  float grey = dot(straight, vec3(0.2126, 0.7152, 0.0722));
  colour = vec4(mix(vec3(grey), straight, saturation) * tint * texel.a, texel.a);
}
