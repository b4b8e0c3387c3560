#pragma once

#include <stdexcept>

namespace gridmark {

/// A mistake in the command line, a rubric, a lab or the machine's set-up. The message names the cause and the fix.
/// Any other exception is an internal error, and leaves the submission unjudged.
class SetupError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Valid CUDA that gridmark cannot run. The message names the feature, as a noun phrase.
class Unsupported : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace gridmark
