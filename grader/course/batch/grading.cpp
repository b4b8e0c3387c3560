#include "course/batch/grading.h"

#include <atomic>
#include <mutex>

#include "course/enrolment/counted_attempt.h"
#include "score/score.h"
#include "support/parallel.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// Threads that wait for the GPU leave their cores idle, so there are this many more of them.
constexpr int kThreadsInGpuQueue = 3;

Evidence gather(const StoredFile& file, const std::optional<Source>& source, const Judge& judge,
                const JudgeOptions& options) {
  if (file.too_large) return judge.refuse(source_too_large());
  if (!source)
    return judge.give_up("the run's copy of the file is lost or damaged; grade its download again to restore it");
  // A file that is ambiguous or unreadable is for the staff to settle, so it is unjudged and not a zero.
  return file.source.empty() ? judge.give_up(file.problem) : judge.gather_evidence(*source, options);
}

}  // namespace

std::vector<SubmissionKey> submissions_to_grade(const RunFolder& run, const std::set<std::string>& labs) {
  const ClassList list = make_class_list(run.manifest);
  std::vector<SubmissionKey> submissions;
  for (const std::string& lab : labs) {
    std::set<std::string> accounts;
    for (const std::optional<CountedAttempt>& counted : counted_attempts(lab, list, run.manifest)) {
      if (counted) accounts.insert(counted->account);
    }
    for (const std::string& account : accounts) submissions.push_back({account, lab});
  }
  return submissions;
}

std::map<std::string, std::set<std::string>> sampled_cases(const RunFolder& run, Backends& backends) {
  std::map<std::string, std::set<std::string>> cases;
  for (const std::string& id : run.manifest.labs) {
    if (!backends.card() || backends.installation.solution_file(id, Solution::reference)) continue;
    const Lab lab = backends.installation.lab(id);
    cases[id] = Judge(backends, lab, run.rubric(lab)).sampled_cases();
  }
  return cases;
}

void grade_submissions(const std::vector<SubmissionKey>& submissions, const RunFolder& run, Backends& backends,
                       int jobs, const OnGraded& on_graded) {
  std::map<std::string, Judge> judges;
  for (const SubmissionKey& submission : submissions) {
    if (judges.contains(submission.lab)) continue;
    const Lab lab = backends.installation.lab(submission.lab);
    judges.try_emplace(lab.id, backends, lab, run.rubric(lab));
  }
  const int threads_each = std::max<int>(1, jobs / std::max<std::size_t>(1, submissions.size()));
  const std::string engine = digest_of_file(backends.installation.program);
  std::mutex mutex;
  parallel_for(submissions.size(), jobs + (backends.card() ? kThreadsInGpuQueue : 0), [&](std::size_t index) {
    const SubmissionKey& of = submissions[index];
    const Judge& judge = judges.at(of.lab);
    const std::optional<Source> source = run.source(of);
    const std::optional<Evidence> earlier = run.evidence(of);
    std::atomic<bool> ran = false;
    const StoredFile file = run.file(of);
    const Evidence evidence =
        gather(file, source, judge,
               {threads_each, earlier ? &*earlier : nullptr,
                [&](std::string_view, std::size_t, std::size_t) { ran = true; }, engine, file.build_doubt});
    // The evidence that is there holds again once the file is restored.
    if (source) run.store_evidence(of, evidence);
    const Result result = score(judge.lab, judge.rubric, evidence);
    const std::optional<RawGrade> before = run.raw_grade(of);
    run.store_result(of, result, source.value_or(Source()));

    const std::lock_guard lock(mutex);
    on_graded({of, result, before, ran});
  });
}

}  // namespace gridmark
