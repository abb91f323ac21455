// Seeded random numbers that are the same on every platform, which <random>'s distributions are not.
// The generator is SplitMix64 (Steele, Lea and Flood, 2014).
#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>

namespace mezzo::exec {

class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t bits() {
    uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
  }

  uint32_t below(size_t count) { return uint32_t(bits() % count); }
  /// Both ends included.
  int between(int low, int high) { return low + int(below(size_t(high - low) + 1)); }
  double real(double low, double high) { return low + (high - low) * double(bits() >> 11) * 0x1p-53; }
  bool percent(unsigned chance) { return below(100) < chance; }

  template <class Choices>
  auto pick(const Choices& choices) {
    return std::data(choices)[below(std::size(choices))];
  }
  template <class Choice>
  Choice pick(std::initializer_list<Choice> choices) {
    return choices.begin()[below(choices.size())];
  }

 private:
  uint64_t state_;
};

}  // namespace mezzo::exec
