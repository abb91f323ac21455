#version 310 es
// The mean brightness of a scene, for automatic exposure. Once the sum is large, 16 bits drop what is added to it.
precision mediump float;

layout(set = 0, binding = 0) uniform mediump sampler2D scene;
layout(set = 0, binding = 1) uniform Eye { float previous; float speed; };

layout(location = 0) out float adapted;

const int side = 64;

void main() {
  float sum = 0.0;
  for (int tap = 0; tap < side * side; ++tap) {
    highp vec2 at = (vec2(tap % side, tap / side) + 0.5) / float(side);
    float brightness = dot(textureLod(scene, at, 0.0).rgb, vec3(0.2126, 0.7152, 0.0722));
    sum += brightness;  // <- drift
  }
  float mean = sum / float(side * side);
  adapted = mix(previous, mean, speed);
}
