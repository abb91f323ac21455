#version 450
// Work that leaves nested loops, exits that share their constants, and quads that stop after a discard.
layout(location = 0) in vec4 given;
layout(location = 1) flat in int count;
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform sampler2D picture;

vec4 framed(vec2 at, vec4 inside) {
  if (given.w > 0.3) {
    if (at.x < 0.2) return vec4(0, 0, 0, 1);
    if (at.y < 0.2) return vec4(0, 0, 0, 1);
    if (at.x > 0.9) return vec4(0, 1, 0, 1);
  }
  return inside * textureLod(picture, at.yx, 0.0);
}

void main() {
  if (given.x < 0.5) discard;
  vec4 sum = vec4(0);
  for (int step = 0; step < 5; ++step) sum += texture(picture, given.yz + 0.125 * float(step));
  for (int row = 0; row <= count; ++row)
    for (int column = 0; column < int(given.y * 4.0); ++column) {
      sum.x += float(column) / (given.z + 2.0) + sqrt(float(row) + 1.0);
      if (sum.y > 2.5) sum.z += exp2(given.w) * float((column + 9) % (count + 3));
    }
  colour = framed(given.yz, sum);
}
