#include <fmt/format.h>

#include "cli/commands.h"

namespace gridmark {

ExitCode run_labs(const Context& context) {
  for (const std::string& id : context.installation.lab_ids()) {
    const Lab lab = context.installation.lab(id);
    context.console.print(fmt::format("{:18} {}\n{:18} {}\n", id, lab.title, "", lab.signature()));
  }
  return ExitCode::done;
}

}  // namespace gridmark
