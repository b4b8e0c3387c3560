#include "cli/commands.h"
#include "support/errors.h"

namespace gridmark {

ExitCode run_try(const Context& /*context*/, const TryOptions& /*options*/) {
  throw SetupError("this command is not written yet");
}

}  // namespace gridmark
