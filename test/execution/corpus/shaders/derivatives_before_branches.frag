#version 450
// Samples and derivatives whose only uses are in divergent branches, or after a discard, stay where they are.
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
layout(location = 1) out vec4 slopes;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  vec4 texel = texture(picture, uv * uv * 9.0);
  vec2 curved = uv * uv.yx * 40.0;
  vec4 changes = vec4(dFdxFine(curved.x), dFdyFine(curved.y), fwidthFine(curved));
  colour = slopes = vec4(0.0);
  if ((pixel.x + 2 * pixel.y) % 5 == 0) discard;
  if (((pixel.x ^ pixel.y) & 1) == 0) colour = texel;
  for (int i = 0; i < pixel.x % 3; ++i) slopes += changes;
}
