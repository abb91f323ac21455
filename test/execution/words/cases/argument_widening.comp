#version 310 es
// words-in:  512.0 300  0 0 0
// words-out: 512.0 300  262145.0 90000 262144.0
// A mediump argument is widened to a highp parameter, before and after inlining.
precision mediump float;
precision mediump int;
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { float side; int count; highp float area; highp int cells; highp float kept; };

highp float square_plus_one(highp float x) { return x * x + 1.0; }
highp int square(highp int n) { return n * n; }
void square_and_back(inout highp float x, out highp float squared) { squared = x * x; x = squared / x; }

void main() {
  float local = side;
  area = square_plus_one(local);
  cells = square(count);
  square_and_back(local, kept);
  side = local;
}
