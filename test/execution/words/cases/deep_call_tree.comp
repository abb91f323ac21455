#version 450
// words-in:  12345
// words-out: 2846316282
// Seven short functions that inline to 729 branches.
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { uint word; };

uint level0(uint v) {
  if ((v & 4u) != 0u) return v * 5u + 1u;
  return v >> 1 ^ 0x9e3779b9u;
}
uint level1(uint v) { return level0(level0(level0(v) ^ 1u)); }
uint level2(uint v) { return level1(level1(level1(v) ^ 2u)); }
uint level3(uint v) { return level2(level2(level2(v) ^ 3u)); }
uint level4(uint v) { return level3(level3(level3(v) ^ 4u)); }
uint level5(uint v) { return level4(level4(level4(v) ^ 5u)); }
uint level6(uint v) { return level5(level5(level5(v) ^ 6u)); }

void main() { word = level6(word); }
