#include <fmt/format.h>

#include "cli/common_options.h"
#include "course/handout/student_rubric.h"
#include "judge/submission/judge.h"
#include "report/rubric_validation.h"
#include "score/score.h"
#include "support/parallel.h"
#include "support/text.h"

namespace gridmark {

ExitCode run_validate(const Context& context, const ValidateOptions& options) {
  const Installation& installation = context.installation;
  Backends backends(installation, trusting_backends(context.console, options.backend, options.jobs));
  bool failed = false;
  for (const std::string& id : chosen_labs(installation, options)) {
    const Lab lab = installation.lab(id);
    require_staff_rubric(installation, installation.rubric_file(id, options.rubric), id);
    const Judge judge(backends, lab, load_rubric(installation.rubric_file(id, options.rubric), lab));
    context.console.status("validating " + id);
    std::array<std::optional<Result>, enum_names(Solution{}).size()> results;
    parallel_for(results.size(), options.jobs, [&](std::size_t which) {
      if (const auto file = installation.solution_file(id, static_cast<Solution>(which))) {
        results[which] =
            score(lab, judge.rubric, judge.gather_evidence(read_source(*file, lab.file_name()), {options.jobs}));
      }
    });
    std::string report = id + "\n";
    for (const Proof& proof : validate({results[0], results[1], results[2], results[3]}, lab.baseline_has_technique)) {
      report += fmt::format("  {:8}{}{}\n", name_of(proof.state), proof.claim,
                            proof.detail.empty() ? "" : " (" + proof.detail + ")");
      failed = failed || proof.state == Proof::State::failed;
    }
    context.console.print(printable(report));
  }
  return failed ? ExitCode::failed : ExitCode::done;
}

}  // namespace gridmark
