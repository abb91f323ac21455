#version 450
// words-in:  1  0 0 0 0 0  0 0 0
// words-out: 1  21 12 1 2 102  0 5 0
// Operands are read left to right, an l-value's index once, and only one side of ?: and && runs.
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { int one; int sum, digits, skipped, calls, copied; int cells[3]; };

int counter = 0;
int next() { return ++counter; }
int tenfold(inout int x) { x *= 10; return x * 2; }
int join(int high, int low) { return high * 10 + low; }
void copy_late(inout int x) { x += 100; counter = 0; }

void main() {
  int x = one;
  sum = x + tenfold(x);
  digits = join(next(), next());
  counter = 0;
  cells[next()] += 5;
  skipped = one == 0 && next() > 0 ? next() : counter;
  calls = one == 1 || next() > 0 ? next() : next() + 50;
  copy_late(counter);
  copied = counter;
}
