#version 310 es
// words-in:  100003.0 100000.0 0.5 70000  0 0 0
// words-out: 100003.0 100000.0 0.5 70000  1.5 3.0 8
// Highp arithmetic stays 32-bit although everything that uses its result is mediump.
precision mediump float;
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data {
  highp float far, near;
  float scale;
  highp int ticks;
  float scaled, splatted;
  mediump int slices;
};

void main() {
  float gap = far - near;
  scaled = gap * scale;
  vec2 halved = vec2(far) * scale - vec2(near) * scale;
  splatted = halved.x + halved.y;
  mediump int whole = ticks / 8192;
  slices = whole;
}
