#include "judge/submission/judge.h"

#include "judge/submission/case_schedule.h"
#include "lab/entry_point.h"
#include "lab/oracle_build.h"
#include "lab/sampling.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {

Examiner::Examiner(Station& station, Lab lab_to_grade, Rubric its_rubric)
    : lab(std::move(lab_to_grade)),
      rubric(std::move(its_rubric)),
      station_(station),
      entry_(entry_point(lab)),
      lab_digest_(digest(
          {read_file(lab.folder / "lab.yaml"), digest_of_oracle(lab.folder, station.installation.labs_folder())})) {
  for (const Solution which : {Solution::reference, Solution::baseline}) {
    const std::optional<fs::path> file = station.installation.solution_file(lab.id, which);
    yardstick_digest_ = digest({yardstick_digest_, file ? digest_of(read_source(*file, lab.file_name())) : ""});
  }
  oracle_ = std::async(std::launch::async, [this] {
    return station_.builder.build_oracle(lab.folder, station_.installation.labs_folder());
  });
  const std::launch when = station.card() ? std::launch::async : std::launch::deferred;
  reference_ = std::async(when, [this] { return build_solution(Solution::reference); });
  baseline_ = std::async(when, [this] { return build_solution(Solution::baseline); });
}

BuildResult Examiner::build(const Source& source, int architecture) const {
  return station_.builder.build(source, entry_, architecture, rubric.limits.compile_seconds);
}

BuildResult Examiner::build_for_card(const Source& source) const {
  const int card = station_.card()->architecture;
  BuildResult result = build(source, std::min(card, rubric.architecture));
  if (const auto* made = std::get_if<Build>(&result))
    station_.builder.assemble(*made, card, rubric.limits.compile_seconds);
  return result;
}

std::optional<Build> Examiner::build_solution(Solution which) const {
  const std::optional<fs::path> file = station_.installation.solution_file(lab.id, which);
  if (!file) return std::nullopt;
  const BuildResult result = build_for_card(read_source(*file, lab.file_name()));
  if (const auto* findings = std::get_if<std::vector<Finding>>(&result)) {
    throw SetupError(file->string() + " does not build: " + findings->front().message);
  }
  return std::get<Build>(result);
}

Evidence Examiner::blank_evidence() const {
  return {station_.backend(), station_.builder.toolkit().nvcc.version, station_.card() ? station_.card()->name : "",
          station_.installation.solution_file(lab.id, Solution::reference).has_value(), sampled_cases()};
}

std::set<std::string> Examiner::sampled_cases() const {
  std::set<std::string> names;
  if (!station_.card() || station_.installation.solution_file(lab.id, Solution::reference)) return names;
  for (const Case& c : rubric.cases) {
    if (c.large && can_judge_large(c)) names.insert(c.name);
  }
  return names;
}

Evidence Examiner::refuse(const Finding& why) const {
  Evidence evidence = blank_evidence();
  evidence.build_findings = {why};
  return evidence;
}

Evidence Examiner::give_up(const std::string& why) const {
  Evidence evidence = blank_evidence();
  evidence.fault = why;
  return evidence;
}

bool Examiner::can_judge_large(const Case& c) const {
  return station_.installation.solution_file(lab.id, Solution::reference) ||
         sample_count({lab, OracleLibrary(oracle_.get()), c.values, {}}) > 0;
}

Evidence Examiner::examine(const Source& source, const ExamineOptions& options) const {
  try {
    return Examination(*this, source, options).run();
  } catch (const SetupError&) {
    throw;
  } catch (const std::exception& fault) {
    return give_up(fault.what());
  }
}

}  // namespace gridmark
