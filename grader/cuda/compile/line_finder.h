#pragma once

#include <map>

#include "cuda/compile/builder.h"
#include "cuda/protocol/calls.h"

namespace gridmark {

/// Turns return addresses in a built program into a line of its source file.
class LineFinder {
 public:
  LineFinder(Toolkit toolkit, Build build) : toolkit_(std::move(toolkit)), build_(std::move(build)) {}

  /// The line of the innermost frame that is in the source file, or 0.
  int line_of(const CallStack& stack);

 private:
  Toolkit toolkit_;
  Build build_;
  std::map<CallStack, int> known_;
};

}  // namespace gridmark
