// Turns the user's names into identifiers that both C and C++ accept.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace mezzo::cli {

/// The identifiers of one C scope.
class CNames {
 public:
  /// `wanted` itself where it is free and allowed, and otherwise something close to it.
  std::string claim(std::string_view wanted);

 private:
  std::set<std::string> taken_;
};

}  // namespace mezzo::cli
