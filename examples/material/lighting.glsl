// Lambert diffuse and GGX specular light from spot lights.

const float pi = 3.14159265;

struct Light {
  vec3 position;
  float range;
  vec3 color;
  float inner_cosine;
  vec3 direction;
  float outer_cosine;
};

struct Surface {
  vec3 position;
  vec3 normal;
  vec3 to_eye;
  vec3 diffuse;
  vec3 specular;
  float roughness;
};

float facet_density(float cosine, float width) {
  float spread = cosine * cosine * (width * width - 1.0) + 1.0;
  return width * width / (pi * spread * spread);
}

float unmasked_share(float to_light, float to_eye, float width) {
  return 0.5 / max(mix(2.0 * to_light * to_eye, to_light + to_eye, width), 1e-4);
}

vec3 fresnel(vec3 head_on, float cosine) { return mix(head_on, vec3(1.0), pow(1.0 - cosine, 5.0)); }

float falloff(Light light, vec3 to_light, float squared_distance) {
  float reach = clamp(1.0 - squared_distance / (light.range * light.range), 0.0, 1.0);
  float cone = smoothstep(light.outer_cosine, light.inner_cosine, dot(-to_light, light.direction));
  return cone * reach * reach / (squared_distance + 1.0);
}

vec3 reflected_light(Surface surface, Light light) {
  vec3 offset = light.position - surface.position;
  vec3 to_light = normalize(offset);
  float incidence = dot(surface.normal, to_light);
  if (incidence <= 0.0) return vec3(0.0);

  vec3 halfway = normalize(to_light + surface.to_eye);
  float width = surface.roughness * surface.roughness;
  vec3 mirrored = fresnel(surface.specular, max(dot(halfway, surface.to_eye), 0.0));
  float highlight = facet_density(max(dot(surface.normal, halfway), 0.0), width) *
                    unmasked_share(incidence, abs(dot(surface.normal, surface.to_eye)), width);
  vec3 response = (1.0 - mirrored) * surface.diffuse / pi + mirrored * highlight;
  return response * light.color * incidence * falloff(light, to_light, dot(offset, offset));
}
