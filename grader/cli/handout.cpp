#include "cli/commands.h"
#include "support/errors.h"

namespace gridmark {

ExitCode run_handout(const Context& /*context*/, const HandoutOptions& /*options*/) {
  throw SetupError("this command is not written yet");
}

}  // namespace gridmark
