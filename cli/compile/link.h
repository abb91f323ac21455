// `--link`: the stages of one program agree on the locations and bindings that they do not declare.
#pragma once

#include "cli/compile/request.h"

namespace mezzo::cli {

/// Reads every input and puts their common plan in the request's settings. Returns false, having said why,
/// when a stage does not compile: the numbers of the others would then not be final.
bool link_stages(Request& request);

}  // namespace mezzo::cli
