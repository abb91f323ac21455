// Turns what glslang has to say into located diagnostics.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ir/diagnostics.h"

namespace mezzo::frontend {

class Messages {
 public:
  /// Adds a message in glslang's three parts. Further errors on the line of an error are dropped: they follow
  /// from the first.
  void add(Severity severity, SourceLoc loc, std::string_view token, std::string_view reason,
           std::string_view detail);

  /// Adds the messages that glslang wrote as lines of text. Those that name no line are placed at `fallback`.
  void add_log(std::string_view log, SourceLoc fallback);

  /// Adds an error after which nothing more is read or reported.
  void fail(SourceLoc loc, std::string message);

  bool has_errors() const { return errors_ > 0; }
  bool stopped() const { return stopped_; }

  void report(Diagnostics& diagnostics);

 private:
  void add(Severity severity, SourceLoc loc, std::string message);

  std::vector<Diagnostic> all_;
  size_t errors_ = 0;
  SourceLoc last_error_;
  bool kept_last_ = false;
  bool stopped_ = false;
};

}  // namespace mezzo::frontend
