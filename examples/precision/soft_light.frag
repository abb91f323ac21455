#version 310 es
// Blends two textures in highp. `mezzo precision --suggest` finds what could be mediump.
precision highp float;
layout(binding = 0) uniform mediump sampler2D base;
layout(binding = 1) uniform mediump sampler2D detail;
layout(location = 0) in vec2 uv;
layout(location = 0) out mediump vec4 colour;
void main() {
  vec4 below = texture(base, uv);
  vec4 above = texture(detail, uv * 8.0);
  colour = (1.0 - 2.0 * above) * below * below + 2.0 * above * below;
}
