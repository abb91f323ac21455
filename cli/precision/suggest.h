// `--suggest`: finds the highp declarations that could be mediump, and measures what each gains.
//
// One declaration alone often gains nothing, since an operation is highp while any of its operands is. So the
// search starts from all that are safe together, and then takes out those that the gain does not need.
#pragma once

#include "cli/precision/check/trial.h"
#include "cli/precision/subject.h"

namespace mezzo::cli {

struct Suggestion {
  uint32_t declaration = 0;
  rdna2::Statistics alone;    ///< With only this change.
  rdna2::Statistics without;  ///< With all the others.
};

struct Suggestions {
  /// The shader fails the check as it is, so changes were judged against its present 16-bit results.
  bool fails_already = false;
  IsaBuild present, suggested;
  std::vector<Suggestion> paying;   ///< Those that matter most come first.
  std::vector<OutputError> errors;  ///< With all of them.
  DeclarationSet idle;              ///< Within the tolerance, but with no gain.
  DeclarationSet needed;            ///< Past the tolerance.
  std::vector<std::string> unranged_inputs;
};

Suggestions suggest(const Subject& subject, const Trial& trial, const ir::Shader& lowered);

}  // namespace mezzo::cli
