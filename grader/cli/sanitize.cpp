#include <algorithm>

#include "cli/chosen_programs.h"
#include "cli/common_options.h"
#include "cli/output_guard.h"
#include "judge/causes/suspects.h"
#include "judge/whole_program/sanitize.h"
#include "report/program_report.h"
#include "report/sarif.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// Shows a program's output as it comes, without the control characters that could drive the terminal.
class OutputEcho {
 public:
  explicit OutputEcho(Console& console) : console_(console) {}

  void add(std::string_view text) {
    held_ += text;
    // A character may be split between two pieces, so what is not ASCII waits for what follows it.
    const auto last_ascii = std::find_if(held_.rbegin(), held_.rend(), [](char byte) { return (byte & 0x80) == 0; });
    const std::size_t count = held_.rend() - last_ascii;
    console_.print(printable(std::string_view(held_).substr(0, count)));
    held_.erase(0, count);
  }
  void finish() { console_.print(printable(std::exchange(held_, {}))); }

 private:
  Console& console_;
  std::string held_;
};

ProgramRun run_program(ProgramRunner& runner, ChosenProgram& program, const SanitizeOptions& options,
                       OutputEcho* echo) {
  auto loaded = runner.load(program);
  if (auto* errors = std::get_if<std::vector<Finding>>(&loaded)) return {std::move(*errors)};
  std::vector<std::string> discarded;
  ProgramRunOptions first{.bound = runner.bound()};
  if (echo != nullptr) first.echo = std::bind_front(&OutputEcho::add, echo);
  first.on_end = [&](const ScratchFolder& scratch) {
    discarded = scratch.written_files();
    if (options.keep.empty()) return;
    for (const std::string& name : std::exchange(discarded, {}))
      write_file(fs::path(options.keep) / name, read_file(scratch.path() / name));
  };
  ProgramRun run = sanitize(std::get<ProgramSimulator>(loaded), first).run;
  run.compiler_warnings = std::get<ProgramSimulator>(loaded).compiler_warnings();
  run.discarded_files = std::move(discarded);
  return run;
}

ReportedProgram check_program(ProgramRunner& runner, ChosenProgram& program, const SanitizeOptions& options,
                              OutputEcho* echo) {
  const Source& source = program.source.source;
  try {
    ProgramRun run = run_program(runner, program, options, echo);
    std::ranges::copy(swallowed_lines(source), std::back_inserter(run.findings));
    if (has_error(run.findings)) run.suspects = find_suspects(source);
    return {program.name, source, judge_program(std::move(run), line_table_of(source))};
  } catch (const SetupError&) {
    throw;
  } catch (const std::exception& error) {
    return {program.name, source, {.internal_errors = {error.what()}}};
  }
}

}  // namespace

ExitCode run_sanitize(const Context& context, const SanitizeOptions& options) {
  Console& console = context.console;
  const std::vector outputs{options.json, options.html, options.sarif};
  require_safe_outputs(outputs, options.files);
  if (std::ranges::count(outputs, "-") > 1) throw SetupError("only one report can go to stdout");
  if (fs::exists(options.keep) && !(fs::is_directory(options.keep) && fs::is_empty(options.keep)))
    throw SetupError("--keep needs a new or empty folder, so that the program overwrites nothing in " + options.keep);
  const bool is_shown = std::ranges::count(outputs, "-") == 0;

  std::vector<ChosenProgram> chosen = choose_programs(options);
  ProgramRunner runner(context, options);
  std::vector<ReportedProgram> programs;
  std::vector<FileFindings> findings;
  Verdict verdict = Verdict::pass;
  for (ChosenProgram& program : chosen) {
    if (is_shown && chosen.size() > 1) console.print(printable((programs.empty() ? "" : "\n") + program.name + ":\n"));
    OutputEcho echo(console);
    const ReportedProgram& checked =
        programs.emplace_back(check_program(runner, program, options, is_shown ? &echo : nullptr));
    echo.finish();
    if (is_shown)
      console.print(program_report(checked, {console.colour(), options.all, options.columns}, options.counters));
    findings.push_back({checked.name, checked.source, checked.result.run.findings, checked.result.internal_errors});
    verdict = worse_of(verdict, checked.result.verdict);
  }
  const std::string& toolkit = runner.toolkit().nvcc.version;
  if (!options.json.empty()) console.deliver(options.json, programs_json(programs, toolkit));
  if (!options.html.empty()) console.deliver(options.html, programs_page(programs, options.files[0], toolkit));
  if (!options.sarif.empty()) console.deliver(options.sarif, sarif_log(findings, context.installation.explanations()));
  return exit_code_of(verdict);
}

}  // namespace gridmark
