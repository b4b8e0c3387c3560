#include <fmt/format.h>

#include <algorithm>

#include "cli/batch_progress.h"
#include "cli/choices.h"
#include "cli/course_secret.h"
#include "cli/submission.h"
#include "course/batch/build_gradebook.h"
#include "course/batch/import.h"
#include "course/batch/slurm.h"
#include "course/batch/write_gradebook.h"
#include "course/run_folder/kept_course.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// Few enough that a part is short, and enough that starting its workers is a small share of it.
constexpr std::size_t kHandinsPerPart = 25;
constexpr std::size_t kMostParts = 1000;

/// Grading without the GPU would drop every time that the run holds, so that takes the user's word.
void require_its_gpu(const RunFolder& run, const BatchOptions& options, const Backends& backends) {
  const std::string card = run.parts_card().empty() ? run.manifest.card : run.parts_card();
  if (card.empty() || backends.card() || options.backend) return;
  throw SetupError(fmt::format("{} was graded on the {}, but {}; add `--backend sim` to drop its GPU results",
                               run.path().string(), card, backends.gpu_obstacle()));
}

/// The jobs of one Slurm array must agree on the card, or the last would time the whole class again.
void require_card_of_parts(const RunFolder& run, const Backends& backends) {
  const std::string card = run.parts_card();
  if (card.empty() || !backends.card() || backends.card()->name == card) return;
  throw SetupError(
      fmt::format("the parts of {} were timed on the {}, and this is the {}; resume it on such a card, or run "
                  "`gridmark grade` again to time everything here",
                  run.path().string(), card, backends.card()->name));
}

/// A run grades by its own copy of each rubric.
void note_changed_rubrics(Console& console, const RunFolder& run) {
  for (const auto& [lab, origin] : run.manifest.rubric_origins) {
    std::error_code gone;
    if (!fs::is_regular_file(origin, gone) || read_file(origin) == read_file(run.rubric_file(lab))) continue;
    console.note(fmt::format(
        "note: the rubric {} has changed since the run copied it, or else the copy has; the run keeps to its copy, and "
        "`gridmark grade --rubric` takes the change in",
        origin));
  }
}

void keep_rubric(const Installation& installation, const GradeOptions& options, const std::string& lab,
                 RunFolder& run) {
  Manifest& manifest = run.manifest;
  keep_course(installation, lab, run);
  // Without --rubric, a run keeps to the one that it was last given.
  if (!options.rubric.empty()) manifest.own_rubrics.insert(lab);
  if (options.rubric.empty() && manifest.own_rubrics.contains(lab)) return;
  const fs::path origin = fs::absolute(chosen_rubric(installation, options, lab));
  run.put(run.rubric_file(lab).lexically_relative(run.path()), read_file(origin));
  if (!is_record_of_a_run(origin)) manifest.rubric_origins[lab] = origin;
  manifest.labs.insert(lab);
}

/// Takes the download, the roster and the rubrics into the run. From then on, grading needs only the run.
void take_in(const Context& context, const GradeOptions& options, const std::vector<LabWithStub>& labs,
             RunFolder& run) {
  Manifest& manifest = run.manifest;
  const std::optional<Roster> roster =
      options.roster.empty() ? std::nullopt : std::optional(read_roster(options.roster));
  const ImportedDownload imported =
      import_download(options.submissions, labs, context.installation.lab_ids(), roster, run);
  for (const Stray& stray : imported.download.strays)
    context.console.note("note: " + stray.name + " is no student's, and is left out");
  if (imported.labs.empty()) {
    throw SetupError(fmt::format(
        "no one in {} ({}) has a file for {}", options.submissions, name_of(imported.download.lms),
        labs.size() == 1 ? labs[0].lab.id
                         : "any lab; if the files have other names or are untouched stubs, add `--lab ID`"));
  }
  for (const std::string& lab : imported.labs) require_staff_rubric(context.installation, options, lab);
  if (!options.course_seed.empty()) manifest.course_seed = digest({options.course_seed});
  if (manifest.course_seed.empty() && manifest.course_secret.empty()) manifest.course_secret = course_secret(context);
  manifest.finished = false;
  if (fs::exists(run.path() / "run.json")) run.save_manifest();
  for (const std::string& lab : imported.labs) keep_rubric(context.installation, options, lab, run);
  if (!run.parts_card().empty()) manifest.card = run.parts_card();
  run.save_manifest();
  run.forget_parts_card();
  context.console.print(printable(section("attempts that changed", imported.changes) +
                                  section("attempts in this download that do not count", imported.passed_over)));
  note_changed_rubrics(context.console, run);
}

ExitCode finish(const Context& context, const BatchOptions& options, RunFolder& run, Backends& backends) {
  run.manifest.finished = false;
  run.manifest.toolkit = backends.builder.toolkit().nvcc.version;
  run.manifest.card = backends.card() ? backends.card()->name : "";
  run.manifest.sampled_cases = sampled_cases(run, backends);
  run.save_manifest();
  run.forget_parts_card();
  const std::vector<SubmissionKey> submissions = submissions_to_grade(run, run.manifest.labs);
  BatchProgress progress(context.console, backends, submissions.size());
  grade_submissions(submissions, run, backends, options.jobs, std::ref(progress));
  run.manifest.finished = true;
  const Gradebook gradebook = build_gradebook(run, backends.installation, run.adjustments());
  write_gradebook(gradebook, run, backends.installation);
  run.save_manifest();
  return progress.conclude(gradebook, run.path());
}

ExitCode hand_to_slurm(const Context& context, const GradeOptions& options, std::size_t submissions) {
  SlurmPlan plan{
      fs::absolute(options.out),
      {},
      options.sbatch_options,
      static_cast<int>(std::clamp<std::size_t>((submissions + kHandinsPerPart - 1) / kHandinsPerPart, 1, kMostParts))};
  if (options.parts > 0) plan.parts = options.parts;
  plan.command = {context.installation.program, "resume", plan.run, "--backend",
                  options.backend ? std::string(name_of(*options.backend)) : "auto"};
  if (options.no_sandbox) plan.command.emplace_back("--no-sandbox");
  const SlurmJobs jobs = submit_to_slurm(plan);
  context.console.print(
      printable(fmt::format("submitted array {} of {}; job {} then writes {}\n", jobs.array,
                            counted(plan.parts, "part"), jobs.collector, (plan.run / "gradebook.csv").string())));
  return ExitCode::done;
}

}  // namespace

ExitCode run_grade(const Context& context, const GradeOptions& options) {
  const Installation& installation = context.installation;
  std::vector<LabWithStub> labs;
  for (const std::string& id : chosen_labs(installation, options)) {
    load_rubric(chosen_rubric(installation, options, id),
                labs.emplace_back(lab_with_stub(installation.lab(id), installation)).lab);
  }
  const fs::path out = fs::weakly_canonical(fs::absolute(options.out)), from = fs::canonical(options.submissions);
  if (std::ranges::mismatch(from, out).in1 == from.end())
    throw SetupError("the run would lie among the submissions; give --out a folder outside them");
  // A login node need not have what the jobs' nodes have.
  std::optional<Backends> backends;
  if (!options.slurm)
    backends.emplace(with_kept_course(installation, options.out), confining_backends(options, options.no_sandbox));

  std::optional<RunFolder> run(std::in_place, options.out, RunAccess::create);
  if (backends) require_its_gpu(*run, options, *backends);
  take_in(context, options, labs, *run);
  if (backends) return finish(context, options, *run, *backends);
  const std::size_t submissions = submissions_to_grade(*run, run->manifest.labs).size();
  run.reset();
  return hand_to_slurm(context, options, submissions);
}

ExitCode run_resume(const Context& context, const ResumeOptions& options) {
  RunFolder run(options.run, options.parts > 0 ? RunAccess::share : RunAccess::change);
  Backends backends(context.installation, confining_backends(options, options.no_sandbox));
  require_its_gpu(run, options, backends);
  require_card_of_parts(run, backends);
  // The run has its rubrics, but a GPU also needs the references.
  if (backends.card()) {
    for (const std::string& lab : run.manifest.labs) require_staff_rubric(context.installation, {}, lab);
  }
  note_changed_rubrics(context.console, run);
  if (options.parts == 0) return finish(context, options, run, backends);

  if (backends.card()) run.record_parts_card(backends.card()->name);
  const std::vector<SubmissionKey> all = submissions_to_grade(run, run.manifest.labs);
  std::vector<SubmissionKey> share;
  for (std::size_t i = options.part; i < all.size(); i += options.parts) share.push_back(all[i]);
  BatchProgress progress(context.console, backends, share.size());
  grade_submissions(share, run, backends, options.jobs, std::ref(progress));
  return ExitCode::done;
}

}  // namespace gridmark
