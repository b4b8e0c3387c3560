#include "cli/commands.h"
#include "support/errors.h"

namespace gridmark {

ExitCode run_new_lab(const Context& /*context*/, const NewLabOptions& /*options*/) {
  throw SetupError("this command is not written yet");
}

}  // namespace gridmark
