#include "course/batch/grade_class.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <mutex>

#include "course/batch/build_gradebook.h"
#include "course/batch/course_secret.h"
#include "course/batch/kept_course.h"
#include "course/batch/update_gradebook.h"
#include "course/enrolment/counted_attempt.h"
#include "course/handout/student_rubric.h"
#include "judge/hints/hint_search.h"
#include "score/score.h"
#include "support/errors.h"
#include "support/parallel.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// A thread that waits for the GPU leaves its core idle, so this many extra threads run when there is a GPU.
constexpr int kThreadsInGpuQueue = 3;

/// Loads the labs, and reports a bad rubric or a misplaced run folder before anything is written.
std::vector<LabWithStub> check_request(const Installation& installation, const GradeRequest& request) {
  const Course course = course_of(installation);
  std::vector<LabWithStub> labs;
  for (const std::string& id : request.labs) {
    labs.push_back(lab_with_stub(installation.lab(id), installation));
    course.late_policy(id, load_rubric(installation.rubric_file(id, request.rubric), labs.back().lab));
  }
  const fs::path out = fs::weakly_canonical(fs::absolute(request.run_folder)), from = fs::canonical(request.download);
  if (std::ranges::mismatch(from, out).in1 == from.end())
    throw SetupError("the run would lie among the submissions; give --out a folder outside them");
  return labs;
}

/// Grading without a GPU would drop the run folder's timings, so the user must ask for that with `--backend`.
void require_gpu_if_timed(const RunFolder& run, const BackendOptions& options, const Backends& backends) {
  const std::string card = run.parts_card().empty() ? run.manifest.card : run.parts_card();
  if (card.empty() || backends.card() || options.backend) return;
  throw SetupError(fmt::format("{} was graded on the {}, but {}; add `--backend sim` to drop its GPU results",
                               run.path().string(), card, backends.gpu_obstacle()));
}

/// The jobs of one Slurm array must use the same kind of card, or the collector would time the whole class again.
void require_card_of_parts(const RunFolder& run, const Backends& backends) {
  const std::string card = run.parts_card();
  if (card.empty() || !backends.card() || backends.card()->name == card) return;
  throw SetupError(
      fmt::format("the parts of {} were timed on the {}, and this is the {}; resume it on such a card, or run "
                  "`gridmark grade` again to time everything here",
                  run.path().string(), card, backends.card()->name));
}

/// Grading uses the run folder's copy of each rubric, so the user is told if the original now differs.
void note_changed_rubrics(const RunFolder& run, GradingObserver& observer) {
  for (const auto& [lab, origin] : run.manifest.rubric_origins) {
    std::error_code gone;
    if (!fs::is_regular_file(origin, gone) || read_file(origin) == read_file(run.rubric_file(lab))) continue;
    observer.note(fmt::format(
        "note: the rubric {} has changed since the run copied it, or else the copy has; the run keeps to its copy, and "
        "`gridmark grade --rubric` takes the change in",
        origin));
  }
}

void check_resumable(const RunFolder& run, const BackendOptions& options, const Backends& backends,
                     GradingObserver& observer) {
  require_gpu_if_timed(run, options, backends);
  require_card_of_parts(run, backends);
  // The run folder has the rubrics, but timing also needs the references, which only the staff's package has.
  for (const std::string& lab : run.manifest.labs) {
    if (backends.card()) require_staff_rubric(backends.installation, backends.installation.rubric_file(lab), lab);
  }
  note_changed_rubrics(run, observer);
}

bool keeps_its_rubric(const GradeRequest& request, const std::string& lab, const Manifest& manifest) {
  // Without --rubric, a run folder keeps the rubric that --rubric last gave it.
  return request.rubric.empty() && manifest.own_rubrics.contains(lab);
}

/// Throws SetupError if the run's course disagrees with its copy of a rubric, unless that is among those `replaced`.
void check_kept_rubrics(const Installation& installation, const RunFolder& run,
                        const std::set<std::string>& replaced = {}) {
  for (const std::string& lab : run.manifest.labs) {
    if (!replaced.contains(lab) && run.course.lists(lab))
      run.rubric(with_kept_course(installation, run.path()).lab(lab));
  }
}

/// Without --course, a lab comes from the run folder's course/, whose files may since have been edited at their origin.
void note_changed_lab(const Installation& installation, const std::string& lab, const RunFolder& run,
                      GradingObserver& observer) {
  if (run.manifest.course_origin.empty()) return;
  Installation original = installation;
  original.course = run.manifest.course_origin;
  std::vector<fs::path> files;
  for (const auto& [place, file] : original.files_of(lab)) files.push_back(place);
  for (const std::string& line : stale_copies(installation, run, files)) observer.note("note: " + line);
}

void keep_rubric(const Installation& installation, const GradeRequest& request, const std::string& lab,
                 RunFolder& run) {
  Manifest& manifest = run.manifest;
  keep_course(installation, lab, run);
  if (!request.rubric.empty()) manifest.own_rubrics.insert(lab);
  if (keeps_its_rubric(request, lab, manifest)) return;
  const fs::path origin = fs::absolute(installation.rubric_file(lab, request.rubric));
  run.put(run.rubric_file(lab).lexically_relative(run.path()), read_file(origin));
  if (!is_record_of_a_run(origin)) manifest.rubric_origins[lab] = origin;
  manifest.labs.insert(lab);
}

/// Copies the download, the roster and the rubrics into the run folder. After that, grading needs only the folder.
void import_request(const Installation& installation, const GradeRequest& request, const std::vector<LabWithStub>& labs,
                    RunFolder& run, GradingObserver& observer) {
  Manifest& manifest = run.manifest;
  adopt_course(installation, run);
  const std::optional<Roster> roster =
      request.roster.empty() ? std::nullopt : std::optional(read_roster(request.roster));
  const ImportedDownload imported = import_download(request.download, labs, installation.lab_ids(), roster, run);
  for (const Stray& stray : imported.download.strays)
    observer.note("note: " + stray.name + " is no student's, and is left out");
  if (imported.labs.empty()) {
    throw SetupError(fmt::format(
        "no one in {} ({}) has a file for {}", request.download, name_of(imported.download.lms),
        labs.size() == 1 ? labs[0].lab.id
                         : "any lab; if the files have other names or are untouched stubs, add `--lab ID`"));
  }
  std::set<std::string> replaced;
  for (const std::string& lab : imported.labs) {
    require_staff_rubric(installation, installation.rubric_file(lab, request.rubric), lab);
    if (!keeps_its_rubric(request, lab, manifest)) replaced.insert(lab);
  }
  check_kept_rubrics(installation, run, replaced);
  if (!request.course_seed.empty()) manifest.course_seed = digest({request.course_seed});
  if (manifest.course_seed.empty() && manifest.course_secret.empty())
    manifest.course_secret = course_secret(installation, [&](const std::string& text) { observer.note(text); });
  manifest.finished = false;
  if (fs::exists(run.path() / "run.json")) run.save_manifest();
  for (const std::string& lab : imported.labs) keep_rubric(installation, request, lab, run);
  keep_course_file(installation, run);
  if (!run.parts_card().empty()) manifest.card = run.parts_card();
  run.save_manifest();
  run.forget_parts_card();
  observer.imported(imported);
  for (const std::string& lab : imported.labs) note_changed_lab(installation, lab, run, observer);
  note_changed_rubrics(run, observer);
}

Evidence gather(const StoredFile& file, const std::optional<Source>& source, const Judge& judge,
                const JudgeOptions& options) {
  if (file.too_large) return judge.refuse(source_too_large());
  if (!source)
    return judge.give_up("the run's copy of the file is lost or damaged; grade its download again to restore it");
  // The staff must resolve an ambiguous or unreadable file, so it is unjudged and does not score zero.
  return file.source.empty() ? judge.give_up(file.problem) : judge.gather_evidence(*source, options);
}

/// For each lab that has no reference, the large cases that this machine's GPU runs.
std::map<std::string, std::set<std::string>> sampled_cases(const RunFolder& run, Backends& backends) {
  std::map<std::string, std::set<std::string>> cases;
  for (const std::string& id : run.manifest.labs) {
    if (!backends.card() || backends.installation.solution_file(id, Solution::reference)) continue;
    const Lab lab = backends.installation.lab(id);
    cases[id] = Judge(backends, lab, run.rubric(lab)).sampled_cases();
  }
  return cases;
}

/// Grades from the run folder's own sources and rubrics, and reuses stored evidence wherever it is still valid.
void grade_submissions(const std::vector<SubmissionKey>& submissions, const RunFolder& run, Backends& backends,
                       const GradingOptions& options, GradingObserver& observer) {
  const int jobs = options.jobs;
  observer.started(backends, submissions.size());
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
    Evidence evidence =
        gather(file, source, judge,
               {threads_each, earlier ? &*earlier : nullptr,
                [&](std::string_view, std::size_t, std::size_t) { ran = true; }, engine, file.build_doubt});
    if (options.seeks_hints && source) seek_hint(judge, *source, threads_each, evidence);
    // If the source is lost, the stored evidence is kept: it is valid again once the source is restored.
    if (source) run.store_evidence(of, evidence);
    // Where the best attempt counts, this one still competes once a later one has taken its place.
    if (source && of.earlier_source.empty() && !file.source.empty() &&
        run.course.lab(of.lab).attempt == AttemptRule::best)
      run.store_evidence({of.account, of.lab, file.source}, evidence);
    const Result result = score(judge.lab, judge.rubric, evidence);
    const std::optional<RawGrade> before = run.raw_grade(of);
    run.store_result(of, result, source.value_or(Source()));

    const std::lock_guard lock(mutex);
    observer.graded({of, result, before, ran});
  });
}

Gradebook grade_all(RunFolder& run, Backends& backends, const GradingOptions& options, GradingObserver& observer) {
  run.manifest.finished = false;
  run.manifest.toolkit = backends.builder.toolkit().nvcc.version;
  run.manifest.card = backends.card() ? backends.card()->name : "";
  run.manifest.sampled_cases = sampled_cases(run, backends);
  run.save_manifest();
  run.forget_parts_card();
  grade_submissions(submissions_to_grade(run, run.manifest.labs), run, backends, options, observer);
  run.manifest.finished = true;
  Gradebook gradebook = build_gradebook(run, backends.installation, run.adjustments());
  if (!run.course.file.empty()) observer.final_scores_changed(changed_scores(gradebook, run));
  write_gradebook(gradebook, run, backends.installation);
  run.save_manifest();
  return gradebook;
}

}  // namespace

Gradebook grade_class(const Installation& installation, const GradeRequest& request, const GradingOptions& options,
                      GradingObserver& observer) {
  const std::vector<LabWithStub> labs = check_request(installation, request);
  Backends backends(with_kept_course(installation, request.run_folder), options);
  RunFolder run(request.run_folder, RunAccess::create);
  require_gpu_if_timed(run, options, backends);
  import_request(installation, request, labs, run, observer);
  return grade_all(run, backends, options, observer);
}

SlurmJobs grade_class_on_slurm(const Installation& installation, const GradeRequest& request,
                               const SlurmOptions& options, GradingObserver& observer) {
  const std::vector<LabWithStub> labs = check_request(installation, request);
  std::optional<RunFolder> run(std::in_place, request.run_folder, RunAccess::create);
  import_request(installation, request, labs, *run, observer);
  const std::size_t submissions = submissions_to_grade(*run, run->manifest.labs).size();
  run.reset();  // The jobs need the folder's lock.
  return submit_to_slurm(installation.program, fs::absolute(request.run_folder), submissions, options);
}

Gradebook resume_grading(const Installation& installation, const fs::path& run_folder, const GradingOptions& options,
                         GradingObserver& observer) {
  RunFolder run(run_folder, RunAccess::change);
  Backends backends(installation, options);
  check_resumable(run, options, backends, observer);
  adopt_course(installation, run);
  check_kept_rubrics(installation, run);
  run.manifest.finished = false;
  run.save_manifest();
  keep_course_file(installation, run);
  return grade_all(run, backends, options, observer);
}

void grade_part(const Installation& installation, const fs::path& run_folder, int part, int parts,
                const GradingOptions& options, GradingObserver& observer) {
  const RunFolder run(run_folder, RunAccess::share);
  Backends backends(installation, options);
  check_resumable(run, options, backends, observer);
  if (backends.card()) run.record_parts_card(backends.card()->name);
  const std::vector<SubmissionKey> all = submissions_to_grade(run, run.manifest.labs);
  std::vector<SubmissionKey> share;
  for (std::size_t i = part; i < all.size(); i += parts) share.push_back(all[i]);
  grade_submissions(share, run, backends, options, observer);
}

}  // namespace gridmark
