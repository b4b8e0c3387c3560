#include "cli/commands.h"
#include "support/errors.h"

namespace gridmark {

ExitCode run_repro(const Context& /*context*/, const ReproOptions& /*options*/) {
  throw SetupError("this command is not written yet");
}

}  // namespace gridmark
