#include "judge/submission/judge.h"

#include "lab/lab_build.h"
#include "lab/sampling.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {

Judge::Judge(Backends& backends, Lab lab_to_grade, Rubric its_rubric)
    : lab(std::move(lab_to_grade)),
      rubric(std::move(its_rubric)),
      backends_(backends),
      entry_(entry_point(lab)),
      lab_digest_(digest_of_lab(lab, backends.installation.labs_folder())) {
  for (const Solution which : {Solution::reference, Solution::baseline}) {
    const std::optional<fs::path> file = backends.installation.solution_file(lab.id, which);
    solutions_digest_ = digest({solutions_digest_, file ? digest_of(read_source(*file, lab.file_name())) : ""});
  }
  oracle_ = std::async(std::launch::async,
                       [this] { return build_oracle(backends_.builder, lab, backends_.installation.labs_folder()); });
  const std::launch when = backends.card() ? std::launch::async : std::launch::deferred;
  reference_ = std::async(when, [this] { return build_solution(Solution::reference); });
  baseline_ = std::async(when, [this] { return build_solution(Solution::baseline); });
}

BuildResult Judge::build(const Source& source, int architecture) const {
  return backends_.builder.build(source, entry_, architecture, rubric.limits.compile_seconds);
}

BuildResult Judge::build_for_card(const Source& source) const {
  const int card = backends_.card()->architecture;
  BuildResult result = build(source, std::min(card, rubric.architecture));
  if (const auto* made = std::get_if<Build>(&result))
    backends_.builder.assemble(*made, card, rubric.limits.compile_seconds);
  return result;
}

std::optional<Build> Judge::build_solution(Solution which) const {
  const std::optional<fs::path> file = backends_.installation.solution_file(lab.id, which);
  if (!file) return std::nullopt;
  const BuildResult result = build_for_card(read_source(*file, lab.file_name()));
  if (const auto* findings = std::get_if<std::vector<Finding>>(&result)) {
    throw SetupError(file->string() + " does not build: " + findings->front().message);
  }
  return std::get<Build>(result);
}

Evidence Judge::blank_evidence() const {
  return {backends_.backend(), backends_.builder.toolkit().nvcc.version, backends_.card() ? backends_.card()->name : "",
          backends_.installation.solution_file(lab.id, Solution::reference).has_value(), sampled_cases()};
}

std::set<std::string> Judge::sampled_cases() const {
  std::set<std::string> names;
  if (!backends_.card() || backends_.installation.solution_file(lab.id, Solution::reference)) return names;
  for (const Case& c : rubric.cases) {
    if (c.large && can_judge_large(c)) names.insert(c.name);
  }
  return names;
}

Evidence Judge::refuse(const Finding& why) const {
  Evidence evidence = blank_evidence();
  evidence.build_findings = {why};
  return evidence;
}

Evidence Judge::give_up(const std::string& why) const {
  Evidence evidence = blank_evidence();
  evidence.internal_error = why;
  return evidence;
}

bool Judge::can_judge_large(const Case& c) const {
  return backends_.installation.solution_file(lab.id, Solution::reference) ||
         sample_count({lab, OracleLibrary(oracle_.get()), c, c.values}) > 0;
}

}  // namespace gridmark
