#version 450
// Private arrays too large for registers, tables of constants, and specialized lengths.
layout(local_size_x = 35) in;
layout(constant_id = 0) const int length = 37;
layout(binding = 0) buffer Data { uint words[70]; vec4 rows[70]; };
const vec3 palette[5] = vec3[](vec3(1, 2, 3), vec3(-4, 5, 6), vec3(7, 8, 0.5), vec3(0), vec3(9, -9, 1));
struct Cell { mediump vec3 colour; bool seen; double weight; };

void main() {
  uint id = gl_GlobalInvocationID.x, state = words[id] + id;
  uint sorted[length * 2];
  for (int i = 0; i < sorted.length(); ++i) {
    state = state * 1664525u + 1013904223u;
    int at = i;
    for (; at > 0 && sorted[at - 1] > state; --at) sorted[at] = sorted[at - 1];
    sorted[at] = state;
  }
  Cell cells[20];
  for (uint i = 0u; i < 20u; ++i) cells[i] = Cell(palette[sorted[i] % 5u], false, i);
  for (uint at = id % 20u; !cells[at].seen; at = sorted[at] % 20u) cells[at].seen = true;
  Cell chosen = cells[state % 20u];
  words[id] = sorted[id];
  rows[id] = vec4(chosen.colour, chosen.seen ? chosen.weight : -1.0);
}
