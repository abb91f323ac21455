#version 310 es
// Bloom, a filmic curve and colour grading in one pass: nearly all of it is mediump vector arithmetic.
precision mediump float;

layout(set = 0, binding = 0) uniform mediump sampler2D scene;
layout(set = 0, binding = 1) uniform mediump sampler2D near_glow;
layout(set = 0, binding = 2) uniform mediump sampler2D far_glow;
layout(set = 0, binding = 3) uniform mediump sampler2D overlay;

layout(location = 0) in highp vec2 uv;
layout(location = 0) out vec4 target;

vec4 filmic(vec4 light) { return clamp(light * (light * (light * (light * -0.0098 + 0.1082) - 0.4727) + 1.0664), 0.0, 1.0); }

vec4 screen(vec4 below, vec4 above) { return below + above - below * above; }

vec4 soft_light(vec4 below, vec4 above) { return (1.0 - 2.0 * above) * below * below + 2.0 * above * below; }

vec4 contrast(vec4 colour) { return colour * colour * (3.0 - 2.0 * colour); }

void main() {
  vec4 halo = texture(near_glow, uv) * 0.625 + texture(far_glow, uv) * 0.375;
  vec4 colour = filmic(min(texture(scene, uv) + halo * 0.25, 4.0));
  vec4 wash = texture(overlay, uv);

  colour = screen(colour, filmic(min(halo, 4.0)) * wash);
  colour = soft_light(colour, wash);
  vec4 shadows = (1.0 - colour) * (1.0 - colour), highlights = colour * colour;
  colour += shadows * vec4(-0.02, 0.0, 0.04, 0.0) + highlights * vec4(0.05, 0.02, -0.03, 0.0);
  target = contrast(contrast(clamp(colour, 0.0, 1.0)) * 0.5 + colour * 0.5);
}
