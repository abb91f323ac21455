// The simulator must not share the compiler's misreadings of the manual, so it is checked on others' code.
#include <catch2/catch.hpp>

#include "test/backend/rdna2/sim/calibration.h"

namespace mezzo::test {
namespace {

void check(const Calibration& calibration) {
  for (const std::string& disagreement : calibration.disagreements) FAIL_CHECK(disagreement);
  CHECK(calibration.profile.total() > 0);
}

TEST_CASE("clang's kernels give the results of their native builds") { check(calibration_on_clang()); }

TEST_CASE("ACO's shaders give lavapipe's results") {
  if (const Calibration* calibration = calibration_on_aco()) check(*calibration);
}

}  // namespace
}  // namespace mezzo::test
