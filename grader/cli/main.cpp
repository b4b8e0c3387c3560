// The one place that reads gridmark's settings from the environment, and chooses an exit status.
#include <csignal>
#include <cstdlib>

#include "cli/commands.h"
#include "support/errors.h"

namespace gridmark {
namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

fs::path cache_folder() {
  if (const std::string chosen = variable("GRIDMARK_CACHE"); !chosen.empty()) return chosen;
  if (const fs::path caches = variable("XDG_CACHE_HOME"); caches.is_absolute()) return caches / "gridmark";
  if (const fs::path home = variable("HOME"); home.is_absolute()) return home / ".cache/gridmark";
  throw SetupError("there is no home folder for the build cache; set GRIDMARK_CACHE to a folder that you can write");
}

fs::path state_folder() {
  if (const fs::path states = variable("XDG_STATE_HOME"); states.is_absolute()) return states / "gridmark";
  const fs::path home = variable("HOME");
  return home.is_absolute() ? home / ".local/state/gridmark" : fs::path();
}

ExitCode run(int count, const char* const* arguments) {
  // If SIGCHLD stayed ignored, as a parent may leave it, no child's exit status could be read.
  std::signal(SIGCHLD, SIG_DFL);
  Console console(variable("NO_COLOR").empty());
  const CompilerSettings compilers{variable("PATH"), variable("GRIDMARK_NVCC"), variable("NVCC_CCBIN"),
                                   variable("CUDA_HOME")};
  try {
    return run_command_line({{fs::canonical("/proc/self/exe"), cache_folder(), compilers, {}, state_folder()}, console},
                            count, arguments);
  } catch (const SetupError& error) {
    console.note(std::string("gridmark: ") + error.what());
    return ExitCode::bad_usage;
  } catch (const std::exception& error) {
    console.note(std::string("gridmark failed, which says nothing about any submission: ") + error.what());
    const auto* refusal = dynamic_cast<const std::system_error*>(&error);
    if (refusal != nullptr && refusal->code() == std::errc::resource_unavailable_try_again)
      console.note("this user may have reached the limit on processes (ulimit -u); lower --jobs, or have it raised");
    return ExitCode::unjudged;
  }
}

}  // namespace
}  // namespace gridmark

int main(int count, char** arguments) { return static_cast<int>(gridmark::run(count, arguments)); }
