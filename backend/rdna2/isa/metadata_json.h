// A shader's loader metadata as JSON, with the names of abi.h.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "backend/rdna2/abi.h"

namespace mezzo::rdna2 {

std::string metadata_to_json(const Metadata& metadata);

/// Nothing if the text is malformed, incomplete or of another version.
std::optional<Metadata> metadata_from_json(std::string_view text);

}  // namespace mezzo::rdna2
