// Errors and warnings, as data. The command line decides how they are shown.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "ir/source.h"

namespace mezzo {

enum class Severity : uint8_t { note, warning, error };

struct Diagnostic {
  Severity severity = Severity::error;
  SourceLoc loc;
  std::string message;
  std::string_view name;  ///< For a warning, the literal name that switches it off.
};

/// What one compile has to say. A note belongs to the error or warning before it.
class Diagnostics {
 public:
  void error(SourceLoc loc, std::string message) {
    all_.push_back({Severity::error, loc, std::move(message), {}});
    has_errors_ = true;
  }
  void warning(SourceLoc loc, std::string_view name, std::string message) {
    all_.push_back({Severity::warning, loc, std::move(message), name});
  }
  void note(SourceLoc loc, std::string message) {
    all_.push_back({Severity::note, loc, std::move(message), {}});
  }

  bool has_errors() const { return has_errors_; }
  const std::vector<Diagnostic>& all() const { return all_; }

 private:
  std::vector<Diagnostic> all_;
  bool has_errors_ = false;
};

/// A fault in the input that ends its compile: an unsupported construct, or a limit passed.
class CompileError : public std::runtime_error {
 public:
  CompileError(SourceLoc where, const std::string& message) : std::runtime_error(message), loc(where) {}

  SourceLoc loc;
};

}  // namespace mezzo
