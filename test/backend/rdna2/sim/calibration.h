// Runs code that other compilers generated, and compares the results with those of another executor. An
// opcode counts as calibrated when such a run executed it and agreed.
#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "backend/rdna2/sim/simulate.h"

namespace mezzo::test {

struct Calibration {
  rdna2::Profile profile;
  std::vector<std::string> disagreements;

  /// Keeps the first few.
  void disagree(std::string what) {
    if (disagreements.size() < 24) disagreements.push_back(std::move(what));
  }
};

/// The C kernels of data/, through clang-19, against their native builds. Each runs once per process.
const Calibration& calibration_on_clang();

/// The shaders of data/, through ACO, against lavapipe. Null, after reporting a skip, if either is absent.
const Calibration* calibration_on_aco();

template <class T>
void append_bytes(std::vector<uint8_t>& bytes, T value) {
  bytes.resize(bytes.size() + sizeof value);
  std::memcpy(&*(bytes.end() - sizeof value), &value, sizeof value);
}

template <class T>
T element(const void* bytes, size_t index) {
  T value;
  std::memcpy(&value, static_cast<const char*>(bytes) + index * sizeof value, sizeof value);
  return value;
}

}  // namespace mezzo::test
