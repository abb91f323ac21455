#version 310 es
// words-in:  200.0 0.0001 3.5 11.5 300.0 30000.0 0.0 0.0078125 5000.0 1.5 100.0 1.0
// words-in:  0 0 0 0 0  0 0 0 0 0 0 0  0 0 0 0  0 0  0 0 0  0 0  0 0
// words-out: _ _ _ _ _ _ _ _ _ _ _ _
// words-out: 346.41~0.3 424.26~0.3 0.57735~0.001 0.57735~0.001 1.4142~0.003
// words-out: 6433.9~5 59874~40 1.0~0.001 49358~40 49358~40 6.39693~0.005 6.39693~0.005
// words-out: 1.5~0.002 0.0~0 1.5708~0.001 0.5~0.001
// words-out: 0.5~0.001 0.0~0.001
// words-out: 0.0625~0.0001 128.0~0.2 1.0~0.001
// words-out: -0.50637~0.002 0.86232~0.002
// words-out: 0.0078125~0.00001 1.0~0
// Arguments and results fit in 16 bits, but a step of each function's plain formula does not.
precision mediump float;
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data {
  float side, tiny, base, power, long_side, huge, zero, small, dividend, divisor, angle, one;
  float lengths[5], exponentials[7], quotients[4], remainders[2], matrices[3], waves[2], ends[2];
};

void main() {
  lengths = float[](length(vec3(side)), distance(vec2(long_side, zero), vec2(zero, long_side)),
                    normalize(vec3(side)).x, normalize(vec3(tiny)).x, length(vec2(tiny)) * 10000.0);
  exponentials = float[](pow(base, base * 2.0), exp(power - 0.5), tanh(power), sinh(power), cosh(power),
                         asinh(long_side), acosh(long_side));
  quotients = float[](huge / (dividend * 4.0), zero / (small * 0.0009765625), atan(huge, small),
                      smoothstep(zero, huge, huge * 0.5));
  remainders = float[](mod(dividend, divisor), mod(dividend, small));
  matrices = float[](inverse(mat4(one * 16.0))[0][0], inverse(mat4(small))[0][0],
                     determinant(mat2(long_side, long_side - one, long_side + one, long_side)));
  waves = float[](sin(angle), cos(angle));
  ends = float[](mix(dividend, small, one), float(fract(-tiny) < 1.0));
}
