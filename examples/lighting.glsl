// Metallic-roughness shading, shared by the examples.
#pragma once

const float PI = 3.14159265;

struct Surface {
  mediump vec3 albedo;
  mediump vec3 normal;
  mediump float roughness;
  mediump float metallic;
};

// The GGX distribution in a form that survives 16 bits: the cross product gives 1 - (n.h)^2 without cancellation.
mediump float distribution(mediump vec3 normal, mediump vec3 halfway, mediump float roughness) {
  mediump vec3 side = cross(normal, halfway);
  mediump float spread = dot(normal, halfway) * roughness;
  mediump float ratio = roughness / (dot(side, side) + spread * spread);
  return ratio * ratio / PI;
}

mediump vec3 reflected_light(Surface surface, mediump vec3 to_light, mediump vec3 to_eye) {
  mediump vec3 halfway = normalize(to_light + to_eye);
  mediump float lit = clamp(dot(surface.normal, to_light), 0.0, 1.0);
  mediump float seen = clamp(dot(surface.normal, to_eye), 0.001, 1.0);
  mediump float visibility = 0.5 / mix(2.0 * lit * seen, lit + seen, surface.roughness);

  mediump vec3 head_on = mix(vec3(0.04), surface.albedo, surface.metallic);
  mediump vec3 fresnel = mix(head_on, vec3(1.0), pow(1.0 - clamp(dot(to_light, halfway), 0.0, 1.0), 5.0));
  mediump vec3 specular = fresnel * min(distribution(surface.normal, halfway, surface.roughness) * visibility, 64.0);
  return (surface.albedo * (1.0 - surface.metallic) / PI + specular) * lit;
}
