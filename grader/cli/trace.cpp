#include "cli/commands.h"
#include "support/errors.h"

namespace gridmark {

ExitCode run_trace(const Context& /*context*/, const TraceOptions& /*options*/) {
  throw SetupError("this command is not written yet");
}

}  // namespace gridmark
