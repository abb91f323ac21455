#version 310 es
// words-in:  0.0 0.125 3  9.0 9.0 9
// words-out: 0.0 0.125 3  0.0 12500.0~8 99
// Constants that 16 bits cannot hold keep their operations at 32, and do not become zero or infinity.
precision mediump float;
precision mediump int;
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { float black, dim; int third; float ratio, boosted; int rest; };

void main() {
  ratio = black * 1e6 + step(black, -1e-9);
  boosted = dim * 100000.0;
  rest = (third + 100096) % 1000;
}
