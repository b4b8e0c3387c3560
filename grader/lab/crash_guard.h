#pragma once

#include <functional>
#include <optional>
#include <string>

namespace gridmark {

/// Runs trusted code that may have a bug. If it crashes or throws, this says how, as in "divides an integer by zero".
/// What the code had allocated is then lost, and it may have damaged other memory, so the process should soon end.
std::optional<std::string> crash_of(const std::function<void()>& code);

}  // namespace gridmark
