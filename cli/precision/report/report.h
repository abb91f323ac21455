// What `mezzo precision` found out about one shader, as text and as JSON.
#pragma once

#include "cli/precision/check/check.h"
#include "cli/precision/explanation.h"
#include "cli/precision/request.h"
#include "cli/precision/suggest.h"

namespace mezzo::cli {

struct Findings {
  std::optional<Explanation> explanation;
  std::optional<CheckResult> check;
  std::optional<Suggestions> suggestions;
};

std::string explanation_text(const Subject& subject, const Explanation& explanation, bool colour);
std::string check_text(const Subject& subject, const CheckResult& result, const PrecisionRequest& request,
                       bool colour);
std::string suggestions_text(const Subject& subject, const Suggestions& suggestions, bool colour);

/// One element of the list that `precision_json` makes.
std::string findings_json(const Subject& subject, const Findings& findings);
std::string precision_json(const std::vector<std::string>& shaders);

}  // namespace mezzo::cli
