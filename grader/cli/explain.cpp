#include "cli/commands.h"
#include "support/errors.h"

namespace gridmark {

ExitCode run_explain(const Context& /*context*/, const ExplainOptions& /*options*/) {
  throw SetupError("this command is not written yet");
}

}  // namespace gridmark
