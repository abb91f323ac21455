#version 310 es
// words-in:  1.0 2.0 3.0 4.0  1  0 0 0 0
// words-out: 1.0 2.0 3.0 4.0  1  15.0 22.0 7.0 5
// Mediump matrices, structs and arrays are copied between a buffer, where they are 32-bit, and variables.
precision mediump float;
precision mediump int;
layout(local_size_x = 1) in;
struct Pair { vec2 halves[2]; };
layout(std430, binding = 0) buffer Data { Pair pair; int pick; float squared[2]; float total; int counted; };

mat2 as_matrix(Pair from) { return mat2(from.halves[0], from.halves[1]); }

void main() {
  Pair copy = pair;
  mat2 square = as_matrix(copy) * as_matrix(pair);
  float column[2] = float[](square[pick].x, square[pick].y);
  squared = column;
  total = dot(copy.halves[pick], vec2(1.0));
  int counts[3] = int[](2, 3, 4);
  counts[pick] += counts[pick - 1];
  counted = counts[1];
  pair = copy;
}
