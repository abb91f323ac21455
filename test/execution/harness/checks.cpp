// Runs a check over setups, and turns what it throws into failures and skips.
#include "test/execution/harness/checks.h"

namespace mezzo::test {

std::optional<Setup> check_setups(const std::vector<Setup>& setups, const Report& report,
                                  const std::function<Fault(const Setup&)>& check) {
  for (const Setup& setup : setups) {
    if (!setup.is_wanted()) continue;
    report.doing(setup.name());
    Fault fault;
    try {
      fault = check(setup);
    } catch (const exec::ExecutionError& error) {
      if (setup.on_lavapipe() && error.cause == exec::ExecutionError::Cause::unsupported) {
        report.count(std::string("skipped: ") + error.what());
        continue;
      }
      fault = error.what();
    } catch (const std::exception& error) {
      fault = error.what();
    }
    if (fault) {
      report.fail(*fault);
      return setup;
    }
    report.count("held on " + setup.name());
  }
  return std::nullopt;
}

}  // namespace mezzo::test
