#version 450
// words-in:  33554432.0  9.0 9.0 9 9
// words-out: 33554432.0  0.0 0.0 1 1
// A constant holds the bits of its type and no more, so folding gives what running would.
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { float big; float named, through_call; uint same, wrapped; };

float plus_one(float x) { return x + 1.0; }

void main() {
  const float rounded = 33554433.0;
  named = rounded - big;
  precise float absorbed = plus_one(33554432.0) - big;
  through_call = absorbed;
  float tenth = 0.1;
  same = uint(double(tenth) != 0.1lf);
  uint top = 0xffffffffu;
  wrapped = (top + 3u) >> 1;
}
