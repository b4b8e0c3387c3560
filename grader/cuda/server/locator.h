#pragma once

#include <functional>
#include <string>

#include "cuda/protocol/calls.h"

namespace gridmark {

/// The line of the program's file that a call came from, or 0. It is slow, so it is asked only for findings.
using Locator = std::function<int(const CallStack&)>;

/// The words that follow a call's name in a finding, if its line is known.
inline std::string on_line(int line) { return line == 0 ? "" : " on line " + std::to_string(line); }

}  // namespace gridmark
