#version 310 es
// Water whose ripples drift with time. After a few minutes, 16 bits leave the coordinate no fraction, and the
// texture turns into blocks.
precision mediump float;

layout(set = 0, binding = 0) uniform mediump sampler2D ripples;
layout(set = 0, binding = 1) uniform Water { vec3 deep; vec3 shallow; highp vec2 flow; highp float seconds; };

layout(location = 0) in highp vec2 uv;
layout(location = 1) in float depth;
layout(location = 0) out vec4 colour;

void main() {
  vec3 water = mix(shallow, deep, smoothstep(0.0, 1.0, depth));
  vec2 drifted = uv * 4.0 + flow * seconds;  // <- drift
  float crest = texture(ripples, drifted).r;
  colour = vec4(water + crest * crest * 0.5, 1.0);
}
