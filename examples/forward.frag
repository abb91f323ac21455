#version 310 es
// Forward shading for a phone: positions are highp, and colours and directions mediump.
precision mediump float;

#include "lighting.glsl"

struct Light {
  highp vec3 position;
  highp float radius;
  vec3 colour;
};

layout(std140, set = 0, binding = 1) uniform Lighting {
  highp vec3 eye;
  highp int light_count;
  vec3 ambient;
  Light lights[8];
};
layout(set = 1, binding = 0) uniform mediump sampler2D base_colour;
layout(set = 1, binding = 1) uniform mediump sampler2D material;

layout(location = 0) in highp vec3 world_position;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in highp vec2 uv;
layout(location = 0) out vec4 target;

void main() {
  vec4 base = texture(base_colour, uv);
  vec3 occlusion_roughness_metallic = texture(material, uv).rgb;
  if (base.a < 0.5) discard;

  Surface surface = Surface(base.rgb, normalize(world_normal), max(occlusion_roughness_metallic.g, 0.1),
                            occlusion_roughness_metallic.b);
  vec3 to_eye = normalize(eye - world_position);
  vec3 colour = ambient * base.rgb * occlusion_roughness_metallic.r;
  for (highp int i = 0; i < light_count; ++i) {
    highp vec3 offset = lights[i].position - world_position;
    highp float distance = length(offset);
    if (distance > lights[i].radius) continue;
    float fade = 1.0 - distance / lights[i].radius;
    colour += reflected_light(surface, offset / distance, to_eye) * lights[i].colour * (fade * fade);
  }
  target = vec4(colour / (colour + 1.0), base.a);
}
