#include <fmt/format.h>

#include <algorithm>

#include "batch/admission.h"
#include "batch/kept_course.h"
#include "batch/slurm.h"
#include "batch/tables.h"
#include "cli/batch_progress.h"
#include "cli/choices.h"
#include "people/roster.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// Few enough that a part is short, and enough that starting its workers is a small share of it.
constexpr std::size_t kHandinsPerPart = 25;
constexpr std::size_t kMostParts = 1000;

/// Grading without the GPU would drop every time that the run holds, so that takes the user's word.
void require_its_gpu(const RunFolder& run, const BatchOptions& options, const Station& station) {
  if (run.manifest.card.empty() || station.card() || options.backend) return;
  throw SetupError(fmt::format("{} was graded on the {}, but {}; add `--backend sim` to drop its GPU results",
                               run.path().string(), run.manifest.card, station.gpu_obstacle()));
}

/// Takes the download, the roster and the rubrics into the run. From then on, grading needs only the run.
void take_in(const Context& context, const GradeOptions& options, const std::vector<Lab>& labs, RunFolder& run) {
  Manifest& manifest = run.manifest;
  if (!options.roster.empty()) manifest.roster = read_roster(options.roster).people;
  if (!options.course_seed.empty()) manifest.course_seed = digest({options.course_seed});
  const auto [download, found] = admit_download(options.submissions, labs, context.installation.lab_ids(), run);
  for (const std::string& stray : download.strays)
    context.console.note("note: " + stray + " is no student's, and is left out");
  if (found.empty()) {
    throw SetupError(
        fmt::format("no one in {} ({}) has a file for {}", options.submissions, name_of(download.lms),
                    labs.size() == 1 ? labs[0].id : "any lab; if the files have other names, add `--lab ID`"));
  }
  manifest.finished = false;
  if (fs::exists(run.path() / "run.json")) run.save_manifest();
  for (const std::string& lab : found) {
    keep_course(context.installation, lab, run);
    // Without --rubric, a run keeps to the one that it was last given.
    if (!options.rubric.empty()) manifest.own_rubrics.insert(lab);
    if (options.rubric.empty() && manifest.own_rubrics.contains(lab)) continue;
    run.put(run.rubric_file(lab).lexically_relative(run.path()),
            read_file(chosen_rubric(context.installation, options, lab)));
    manifest.labs.insert(lab);
  }
  run.save_manifest();
}

ExitCode finish(const Context& context, const BatchOptions& options, RunFolder& run, Station& station) {
  run.manifest.finished = false;
  run.manifest.toolkit = station.builder.toolkit().version;
  run.manifest.card = station.card() ? station.card()->name : "";
  run.save_manifest();
  const std::vector<StudentLab> handins = handins_of(run, run.manifest.labs);
  BatchProgress progress(context.console, station, handins.size());
  grade_handins(handins, run, station, options.jobs, std::ref(progress));
  run.manifest.finished = true;
  const Gradebook gradebook = read_gradebook(run, station.installation, run.adjustments());
  write_tables(gradebook, run, station.installation);
  run.save_manifest();
  return progress.conclude(gradebook, run.path());
}

ExitCode hand_to_slurm(const Context& context, const GradeOptions& options, std::size_t handins) {
  SlurmPlan plan{
      fs::absolute(options.out),
      {},
      options.sbatch_options,
      static_cast<int>(std::clamp<std::size_t>((handins + kHandinsPerPart - 1) / kHandinsPerPart, 1, kMostParts))};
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
  std::vector<Lab> labs;
  for (const std::string& id : chosen_labs(installation, options)) {
    load_rubric(chosen_rubric(installation, options, id), labs.emplace_back(installation.lab(id)));
  }
  const fs::path out = fs::weakly_canonical(fs::absolute(options.out)), from = fs::canonical(options.submissions);
  if (std::ranges::mismatch(from, out).in1 == from.end())
    throw SetupError("the run would lie among the submissions; give --out a folder outside them");
  // A login node need not have what the jobs' nodes have.
  std::optional<Station> station;
  if (!options.slurm)
    station.emplace(with_kept_course(installation, options.out), confining_station(options, options.no_sandbox));

  std::optional<RunFolder> run(std::in_place, options.out, RunAccess::create);
  if (station) require_its_gpu(*run, options, *station);
  take_in(context, options, labs, *run);
  if (station) return finish(context, options, *run, *station);
  const std::size_t handins = handins_of(*run, run->manifest.labs).size();
  run.reset();
  return hand_to_slurm(context, options, handins);
}

ExitCode run_resume(const Context& context, const ResumeOptions& options) {
  RunFolder run(options.run, options.parts > 0 ? RunAccess::share : RunAccess::change);
  Station station(context.installation, confining_station(options, options.no_sandbox));
  require_its_gpu(run, options, station);
  if (options.parts == 0) return finish(context, options, run, station);

  const std::vector<StudentLab> all = handins_of(run, run.manifest.labs);
  std::vector<StudentLab> share;
  for (std::size_t i = options.part; i < all.size(); i += options.parts) share.push_back(all[i]);
  BatchProgress progress(context.console, station, share.size());
  grade_handins(share, run, station, options.jobs, std::ref(progress));
  return ExitCode::done;
}

}  // namespace gridmark
