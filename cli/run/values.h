// Values between JSON and the places of a shader's interface.
#pragma once

#include "cli/run/json_tree.h"
#include "ir/exec/interface.h"

namespace mezzo::cli {

/// The scalars of `json`, whatever arrays they are nested in.
std::vector<const Json*> flatten(const Json& json);

/// The bits of one lane. Takes numbers, booleans, "nan", "inf", "-inf" and strings such as "0xff".
uint64_t read_scalar(const Json& json, ir::Scalar scalar);

/// A scalar or vector as JSON, in the fewest digits that give the same bits back.
std::string show_value(const ir::Value& value, bool is_signed);

/// What `result` holds at `place`, as JSON. Outputs are those of one invocation, and null where unwritten.
std::string show_place(const exec::Interface& interface, const exec::Result& result, const exec::Place& place,
                       uint32_t invocation);

/// The decimal, `0x` or float words of `--words`. Throws std::invalid_argument, naming the word that is
/// wrong.
std::vector<uint8_t> read_words(std::string_view text);
std::string show_words(const std::vector<uint8_t>& bytes);

}  // namespace mezzo::cli
