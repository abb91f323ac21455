// Shrinks a failing program, for as long as it still fails.
#pragma once

#include <functional>
#include <string>

namespace mezzo::test {

/// Removes lines and whole blocks, and lifts blocks out of their braces.
std::string reduce(const std::string& source, const std::function<bool(const std::string&)>& still_fails);

/// Calls `test` in a child process, silently.
bool holds_or_crashes(const std::function<bool()>& test);

}  // namespace mezzo::test
