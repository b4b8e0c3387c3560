#include "batch/batch.h"

#include <fmt/core.h>

#include <mutex>

#include "evidence/finding_log.h"
#include "score/score.h"
#include "support/parallel.h"

namespace gridmark {
namespace {

/// A file that is ambiguous or unreadable is for the staff to settle, so it is unjudged and not a zero.
Evidence gather(const Handin& handin, const Examiner& examiner, const RunFolder& run, int threads, Source& source) {
  if (handin.candidates.size() > 1) {
    return examiner.give_up(fmt::format("both {} and {} could be the submission; remove one",
                                        handin.candidates[0].string(), handin.candidates[1].string()));
  }
  try {
    source = read_source(handin.candidates[0], examiner.lab.file_name());
  } catch (const Stopped& stopped) {
    return examiner.refuse(stopped.finding);
  } catch (const std::system_error& unreadable) {
    return examiner.give_up(unreadable.what());
  }
  const std::optional<Evidence> earlier = run.evidence(handin.student, handin.lab);
  return examiner.examine(source, {threads, earlier ? &*earlier : nullptr});
}

}  // namespace

Gradebook grade_class(const Intake& intake, const std::map<std::string, Examiner>& examiners, const RunFolder& run,
                      int jobs, const OnGraded& on_graded) {
  Gradebook gradebook;
  for (const auto& [lab, examiner] : examiners) {
    gradebook.labs.push_back(lab);
    run.store_rubric(lab, examiner.rubric.file);
  }
  for (const std::string& student : intake.students) gradebook.grades[student];

  const int threads_each = std::max<int>(1, jobs / std::max<std::size_t>(1, intake.handins.size()));
  std::mutex mutex;
  parallel_for(intake.handins.size(), jobs, [&](std::size_t index) {
    const Handin& handin = intake.handins[index];
    const Examiner& examiner = examiners.at(handin.lab);
    Source source;
    const Evidence evidence = gather(handin, examiner, run, threads_each, source);
    const Result result = score(examiner.lab, examiner.rubric, evidence);
    run.store(handin.student, source, evidence, result);

    const std::lock_guard lock(mutex);
    gradebook.grades[handin.student][handin.lab] = {
        result.verdict, result.score, result.max_score,
        result.findings.empty() ? std::nullopt : std::optional(result.findings.front())};
    on_graded(handin, result);
  });
  write_file(run.path() / "gradebook.csv", gradebook_csv(gradebook));
  write_file(run.path() / "index.html", class_page(gradebook));
  return gradebook;
}

}  // namespace gridmark
