#include <fmt/format.h>

#include "cli/commands.h"
#include "judge/submission/self_test.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// Prints one line for each check. A failed check does not stop the later ones, so the user sees all that is missing.
class Checkup {
 public:
  explicit Checkup(Console& console) : console_(console) {}

  void say(const char* state, const char* subject, const std::string& text) {
    console_.print(printable(fmt::format("{:8} {:8} {}\n", state, subject, text)));
  }

  /// `check` returns a description of what it found, or throws an exception that says what is missing.
  template <class Check>
  void require(const char* subject, Check check) {
    try {
      say("ok", subject, check());
    } catch (const std::exception& error) {
      say("missing", subject, error.what());
      healthy_ = false;
    }
  }
  bool healthy() const { return healthy_; }

 private:
  Console& console_;
  bool healthy_ = true;
};

}  // namespace

ExitCode run_doctor(const Context& context) {
  const Installation& installation = context.installation;
  const std::optional<std::string> obstacle = sandbox_obstacle();
  Checkup checkup(context.console);
  int architecture = Rubric().architecture;
  checkup.require("labs", [&] {
    const std::vector<std::string> ids = installation.lab_ids();
    for (const std::string& id : ids) {
      architecture = load_rubric(installation.rubric_file(id), installation.lab(id)).architecture;
    }
    return counted(ids.size(), "lab") + ", each with a valid rubric";
  });
  std::optional<Backends> backends;
  bool can_run = false;
  checkup.require("toolkit", [&] {
    const Builder& builder =
        backends.emplace(installation, BackendOptions{{}, 2, !obstacle, [](const std::string&) {}}).builder;
    prove_a_run(builder, architecture);
    can_run = true;
    const Toolkit& toolkit = builder.toolkit();
    return fmt::format("CUDA {} ({}) and g++ {} ({}) build a test file, which runs; builds are cached in {}",
                       toolkit.nvcc.version, toolkit.nvcc.program.string(), toolkit.host.major,
                       toolkit.host.program.string(), installation.cache.string());
  });
  if (obstacle) {
    checkup.say("none", "sandbox", *obstacle + "; `check` goes on without one, and `grade` needs --no-sandbox");
  } else if (!can_run) {
    checkup.say("untried", "sandbox", "the kernel's Landlock and seccomp work, but no program could be tried in them");
  } else {
    checkup.require("sandbox", [&] {
      prove_confinement(backends->builder, architecture);
      return "Landlock and seccomp kept the compiler and a test program from files that are not theirs";
    });
  }
  const WorkRequest question{.task = Task::describe_card};
  const WorkReply gpu =
      backends ? backends->gpu.lease()->ask(question) : Worker(installation.worker_command()).ask(question);
  if (gpu.internal_error.empty()) {
    checkup.say("ok", "GPU", fmt::format("{} (sm_{})", gpu.card.name, gpu.card.architecture));
  } else {
    checkup.say(gpu.no_gpu ? "none" : "unusable", "GPU",
                gpu.internal_error + "; the simulator judges everything but speed and the large cases");
  }
  return checkup.healthy() ? ExitCode::done : ExitCode::bad_usage;
}

}  // namespace gridmark
