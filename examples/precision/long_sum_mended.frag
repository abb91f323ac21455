#version 310 es
// The mean brightness of a scene, for automatic exposure. The sum is highp, and its terms stay in 16 bits.
precision mediump float;

layout(set = 0, binding = 0) uniform mediump sampler2D scene;
layout(set = 0, binding = 1) uniform Eye { float previous; float speed; };

layout(location = 0) out float adapted;

const int side = 64;

void main() {
  highp float sum = 0.0;
  for (int tap = 0; tap < side * side; ++tap) {
    highp vec2 at = (vec2(tap % side, tap / side) + 0.5) / float(side);
    float brightness = dot(textureLod(scene, at, 0.0).rgb, vec3(0.2126, 0.7152, 0.0722));
    sum += brightness;
  }
  float mean = sum / float(side * side);
  adapted = mix(previous, mean, speed);
}
