#version 450
// words-in:  -1 -3  10 20 30 40  0 0 0 0 0 0
// words-out: -1 -3  10 20 30 40  30 50 70 10 7 8
// The constant in an index may go into the instruction, although the rest of the index is negative.
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { int near, far; int values[4]; int results[6]; };

void main() {
  int lane = int(gl_LocalInvocationIndex);
  int same = near, varying_ = near + lane, row = far + lane;
  results[0] = values[same + 1] + values[same + 2];
  results[1] = values[varying_ + 2] + values[varying_ + 3];
  results[2] = values[(row + 4) * 2] + values[(row + 4) * 2 + 1];
  results[3] = (varying_ >= 0 ? values[varying_] : 0) + values[varying_ + 1];
  results[same + 5] = 7;
  results[varying_ + 6] = 8;
}
