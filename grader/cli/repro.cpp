#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/common_options.h"
#include "course/batch/build_gradebook.h"
#include "course/handout/student_rubric.h"
#include "debug/repro/folder.h"
#include "debug/repro/summary.h"
#include "judge/hints/hint_search.h"
#include "report/hint_text.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

std::string chosen_lab(const GradebookRow& row, const std::string& wanted) {
  std::vector<std::string> labs, handed_in;
  for (const auto& [lab, grade] : row.labs) {
    labs.push_back(lab);
    if (grade.raw) handed_in.push_back(lab);
  }
  if (!wanted.empty() && !row.labs.contains(wanted))
    throw SetupError("this run has no lab `" + wanted + "`" + suggestion(wanted, labs));
  if (wanted.empty() ? handed_in.empty() : std::ranges::count(handed_in, wanted) == 0)
    throw SetupError(fmt::format("{} handed in no file for {}", row.student, wanted.empty() ? "any lab" : wanted));
  if (wanted.empty() && handed_in.size() > 1)
    throw SetupError(fmt::format("{} handed in {}; choose one with --lab", row.student, fmt::join(handed_in, ", ")));
  return wanted.empty() ? handed_in[0] : wanted;
}

SavedResult load_from_run_folder(const Context& context, const ReproOptions& options) {
  if (!options.rubric.empty()) throw SetupError("a run is reproduced under its own rubric; leave out --rubric");
  const RunFolder run(options.run, RunAccess::share);
  const Gradebook gradebook = build_gradebook(run, context.installation, run.adjustments());
  const GradebookRow& row = gradebook.rows[StudentIndex(gradebook.rows).at(options.student)];
  const Lab lab = context.installation.lab(chosen_lab(row, options.lab));
  const LabGrade& grade = row.labs.at(lab.id);
  const SubmissionKey key{grade.submitter, lab.id, grade.earlier_source};
  if (std::ranges::count(row.keys, key.account) == 0)
    context.console.note(fmt::format("note: {} is graded on the group's file, from {}", row.student, key.account));

  const StoredFile file = run.file(key);
  if (file.source.empty()) {
    throw SetupError(fmt::format("the run kept no file of {} to reproduce: {}", key.account,
                                 file.too_large ? source_too_large().message : file.problem));
  }
  SavedResult saved{lab, run.rubric(lab), run.result(key)};
  if (grade.raw && grade.raw->verdict != saved.result.verdict)
    context.console.note("note: " + grade.raw->first_finding);
  const std::optional<Source> source = run.source(key);
  if (!source) throw SetupError("the run has lost its copy of the file; grade its download again to restore it");
  saved.source = *source;
  return saved;
}

SavedResult load_from_result_file(const Context& context, const ReproOptions& options) {
  const Installation& installation = context.installation;
  SavedResult saved = read_saved_result(installation, options, options.run);
  saved.source = read_student_source(installation, options.student, saved.lab);
  const Rubric ours = load_rubric(installation.rubric_file(saved.lab.id, options.rubric), saved.lab);
  const Tolerance& theirs = saved.rubric.tolerance;
  if (theirs.largest != ours.tolerance.largest || theirs.rms != ours.tolerance.rms)
    context.console.note("note: the result has other tolerances than the rubric, and the rerun keeps to the result's");
  return saved;
}

void note_differences(Console& console, const SavedResult& saved, const ReproTarget& target, const Backends& backends) {
  if (const std::string& ours = backends.builder.toolkit().nvcc.version; ours != saved.result.toolkit) {
    console.note(fmt::format("note: the result is from nvcc {}, and this is nvcc {}, which may make other code",
                             saved.result.toolkit, ours));
  }
  if (target.on_gpu && backends.card() && !saved.result.card.empty() && backends.card()->name != saved.result.card)
    console.note(
        fmt::format("note: the result is from the {}, and this is the {}", saved.result.card, backends.card()->name));
}

std::string next_steps(const Reproduction& reproduction, const std::string& folder) {
  std::string text = "\nwrote " + folder + "; its README.md says more\n";
  for (const std::string& command : trace_commands(reproduction, folder)) text += "  " + command + "\n";
  return printable(text + "  " + make_command(reproduction, folder) + "\n");
}

/// The edit that mends the file, for the staff. Empty if the file is not of the sort that one could mend.
std::string mending_edit(Console& console, Backends& backends, const SavedResult& saved, int jobs) {
  // A students' handout has this command too.
  if (saved.result.verdict != Verdict::fail || staff_cases_of(saved.rubric.file)) return "";
  console.status("trying small edits");
  const Judge judge(backends, saved.lab, saved.rubric);
  Evidence evidence =
      judge.gather_evidence(saved.source, {.threads = jobs, .scope = JudgeScope::visible, .probes_inputs = false});
  seek_hint(judge, saved.source, jobs, evidence);
  if (!evidence.hint_sought) return "";
  if (!evidence.hint) return "\nnone of the small edits that were tried makes the visible cases pass\n";
  return fmt::format("\n{}; with this edit every visible case passes in the simulator:\n{}",
                     need_text(evidence.hint->kind), edit_text(*evidence.hint));
}

}  // namespace

ExitCode run_repro(const Context& context, const ReproOptions& options) {
  if (!fs::exists(options.run)) throw SetupError(options.run + " does not exist");
  require_empty_folder(options.out);
  const SavedResult saved =
      fs::is_directory(options.run) ? load_from_run_folder(context, options) : load_from_result_file(context, options);
  const ReproTarget target = choose_target(saved, options.case_name);

  MachineOptions machine = options;
  if (!target.on_gpu && !machine.backend) machine.backend = Backend::sim;
  Backends backends(context.installation, confining_backends(machine, options.no_sandbox));
  note_differences(context.console, saved, target, backends);
  const Reproduction reproduction =
      reproduce(backends, saved, target, [&](const std::string& name) { context.console.status("running " + name); });

  write_folder(options.out, context.installation, saved, reproduction);
  context.console.print(summary_of(saved, reproduction));
  if (!options.no_hint) context.console.print(mending_edit(context.console, backends, saved, options.jobs));
  context.console.print(next_steps(reproduction, options.out));
  const bool unjudged =
      reproduction.status != RerunStatus::needs_gpu && reproduction.result.verdict == Verdict::unjudged;
  return unjudged ? ExitCode::unjudged : ExitCode::done;
}

}  // namespace gridmark
