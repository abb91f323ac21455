#version 450
// words-in:  0x12345678 0 0 0
// words-out: 0x12345678 0x1e6a2c48 0x1e6a2c48 0xe1a6c284
// Five exchanges in any order reverse the bits; four do not.
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { uint word, mask_first, shift_first, partial; };

uint mask_and_shift(uint x, uint mask, uint count) { return (x & mask) << count | (x & ~mask) >> count; }
uint shift_and_mask(uint x, uint mask, uint count) { return (x << count & ~mask) | (x >> count & mask); }

void main() {
  uint x = word << 16 | word >> 16;
  x = mask_and_shift(mask_and_shift(x, 0x55555555u, 1u), 0x33333333u, 2u);
  mask_first = mask_and_shift(mask_and_shift(x, 0x0f0f0f0fu, 4u), 0x00ff00ffu, 8u);
  partial = mask_and_shift(x, 0x00ff00ffu, 8u);
  uint y = shift_and_mask(shift_and_mask(word, 0x55555555u, 1u), 0x33333333u, 2u);
  y = shift_and_mask(shift_and_mask(y, 0x0f0f0f0fu, 4u), 0x00ff00ffu, 8u);
  shift_first = y >> 16 | y << 16;
}
