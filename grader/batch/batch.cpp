#include "batch/batch.h"

#include <atomic>
#include <mutex>

#include "score/score.h"
#include "support/parallel.h"

namespace gridmark {
namespace {

/// Threads that wait for the GPU leave their cores idle, so there are this many more of them.
constexpr int kThreadsInGpuQueue = 3;

Evidence gather(const Receipt& receipt, const Source& source, const Examiner& examiner, const ExamineOptions& options) {
  if (receipt.too_large) return examiner.refuse(source_too_large());
  // A file that is ambiguous or unreadable is for the staff to settle, so it is unjudged and not a zero.
  return receipt.source.empty() ? examiner.give_up(receipt.problem) : examiner.examine(source, options);
}

}  // namespace

std::vector<StudentLab> handins_of(const RunFolder& run, const std::set<std::string>& labs) {
  std::vector<StudentLab> handins;
  for (const std::string& lab : labs) {
    for (const auto& [student, account] : run.manifest.accounts) {
      if (account.receipts.contains(lab)) handins.push_back({student, lab});
    }
  }
  return handins;
}

void grade_handins(const std::vector<StudentLab>& handins, const RunFolder& run, Station& station, int jobs,
                   const OnGraded& on_graded) {
  std::map<std::string, Examiner> examiners;
  for (const StudentLab& handin : handins) {
    if (examiners.contains(handin.lab)) continue;
    const Lab lab = station.installation.lab(handin.lab);
    examiners.try_emplace(lab.id, station, lab, run.rubric(lab));
  }
  const int threads_each = std::max<int>(1, jobs / std::max<std::size_t>(1, handins.size()));
  std::mutex mutex;
  parallel_for(handins.size(), jobs + (station.card() ? kThreadsInGpuQueue : 0), [&](std::size_t index) {
    const StudentLab& of = handins[index];
    const Examiner& examiner = examiners.at(of.lab);
    const Source source = run.source(of);
    const std::optional<Evidence> earlier = run.evidence(of);
    std::atomic<bool> ran = false;
    const Evidence evidence = gather(
        run.manifest.accounts.at(of.student).receipts.at(of.lab), source, examiner,
        {threads_each, earlier ? &*earlier : nullptr, [&](std::string_view, std::size_t, std::size_t) { ran = true; }});
    run.store_evidence(of, evidence);
    const Result result = score(examiner.lab, examiner.rubric, evidence);
    const std::optional<RawGrade> before = run.raw_grade(of);
    run.store_result(of, result, source);

    const std::lock_guard lock(mutex);
    on_graded({of, result, before, ran});
  });
}

}  // namespace gridmark
