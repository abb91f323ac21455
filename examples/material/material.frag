#version 450
#extension GL_GOOGLE_include_directive : require

#include "lighting.glsl"
#include "tone.glsl"

layout(location = 0) in vec3 world_position;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec4 world_tangent;
layout(location = 3) in vec2 uv;
layout(location = 0) out vec4 result;

layout(set = 0, binding = 0) uniform Scene {
  mat4 to_shadow_map;
  vec3 eye;
  float exposure;
  vec3 ambient;
  float shadow_radius;
  vec3 fog_color;
  float fog_density;
  Light lights[LIGHTS];
} scene;
layout(set = 0, binding = 1) uniform sampler2DShadow shadow_map;

layout(set = 1, binding = 0) uniform Material {
  vec4 tint;
  vec3 glow;
  float alpha_cutoff;
  float roughness;
  float metalness;
} material;
layout(set = 1, binding = 1) uniform sampler2D color_map;
layout(set = 1, binding = 2) uniform sampler2D surface_map;  // Occlusion, roughness, metalness.
layout(set = 1, binding = 3) uniform sampler2D normal_map;
layout(set = 1, binding = 4) uniform sampler2D glow_map;

vec3 shading_normal() {
  vec3 normal = normalize(world_normal);
#ifdef NORMAL_MAP
  vec3 tangent = normalize(world_tangent.xyz - normal * dot(normal, world_tangent.xyz));
  mat3 frame = mat3(tangent, cross(normal, tangent) * world_tangent.w, normal);
  normal = normalize(frame * (texture(normal_map, uv).xyz * 2.0 - 1.0));
#endif
  return normal;
}

// The share of the first light that arrives, from taps on a spiral.
float visibility() {
#if SHADOW_TAPS == 0
  return 1.0;
#else
  vec4 projected = scene.to_shadow_map * vec4(world_position, 1.0);
  vec3 place = projected.xyz / projected.w;
  float lit = 0.0;
  for (int tap = 0; tap < SHADOW_TAPS; ++tap) {
    float angle = 2.39996 * float(tap);
    vec2 offset = sqrt(float(tap) / float(SHADOW_TAPS)) * vec2(cos(angle), sin(angle));
    lit += texture(shadow_map, place + vec3(offset * scene.shadow_radius, 0.0));
  }
  return lit / float(SHADOW_TAPS);
#endif
}

void main() {
  vec4 base = texture(color_map, uv) * material.tint;
#ifdef ALPHA_TEST
  if (base.a < material.alpha_cutoff) discard;
#endif
  vec3 properties = texture(surface_map, uv).rgb;
  float metalness = properties.b * material.metalness;

  Surface surface;
  surface.position = world_position;
  surface.normal = shading_normal();
  surface.to_eye = normalize(scene.eye - world_position);
  surface.diffuse = base.rgb * (1.0 - metalness);
  surface.specular = mix(vec3(0.04), base.rgb, metalness);
  surface.roughness = clamp(properties.g * material.roughness, 0.05, 1.0);

  vec3 color = scene.ambient * surface.diffuse * properties.r;
  color += reflected_light(surface, scene.lights[0]) * visibility();
  for (int index = 1; index < LIGHTS; ++index) color += reflected_light(surface, scene.lights[index]);
#ifdef EMISSIVE
  color += texture(glow_map, uv).rgb * material.glow;
#endif
#ifdef FOG
  color = mix(scene.fog_color, color, exp(-scene.fog_density * distance(scene.eye, world_position)));
#endif
  result = vec4(to_srgb(tone_mapped(color * scene.exposure)), base.a);
}
