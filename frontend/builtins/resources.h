// The implementation limits behind `gl_Max...`, under the names and with the defaults that glslc has.
#pragma once

#include <string_view>
#include <utility>
#include <vector>

struct TBuiltInResource;

namespace mezzo::frontend::builtins {

const TBuiltInResource& default_resources();

/// Returns false when no limit has that name.
bool set_resource_limit(TBuiltInResource& resources, std::string_view name, int value);

std::vector<std::pair<std::string_view, int>> default_resource_limits();

}  // namespace mezzo::frontend::builtins
