#version 450
// A histogram of log luminance, for automatic exposure. Each workgroup counts in shared memory first.
layout(local_size_x = 8, local_size_y = 8) in;

const uint BINS = 64u;

layout(set = 0, binding = 0) uniform sampler2D scene;
layout(std430, set = 0, binding = 1) buffer Histogram { uint counts[BINS]; };
layout(push_constant) uniform Range {
  float darkest_stop;
  float stops;
};

shared uint local_counts[BINS];

uint bin_of(vec3 colour) {
  float luminance = dot(colour, vec3(0.2126, 0.7152, 0.0722));
  if (luminance < 1e-5) return 0u;
  return 1u + uint(clamp((log2(luminance) - darkest_stop) / stops, 0.0, 1.0) * float(BINS - 2u));
}

void main() {
  local_counts[gl_LocalInvocationIndex] = 0u;
  barrier();

  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (all(lessThan(pixel, textureSize(scene, 0)))) atomicAdd(local_counts[bin_of(texelFetch(scene, pixel, 0).rgb)], 1u);
  barrier();

  uint count = local_counts[gl_LocalInvocationIndex];
  if (count != 0u) atomicAdd(counts[gl_LocalInvocationIndex], count);
}
