// The commands, each as a function of its options. Only command_line and option_syntax know how they are spelt.
#pragma once

#include <optional>
#include <string>

#include "cli/console.h"
#include "course/gradebook/adjustments.h"
#include "judge/submission/backends.h"
#include "report/columns.h"

namespace gridmark {

struct Context {
  Installation installation;
  Console& console;
  std::vector<std::string> program_arguments;  ///< what follows `--`, for a whole program
};

/// Which lab, under which rubric. Either may be empty.
struct LabOptions {
  std::string lab, rubric;
};

struct MachineOptions {
  std::optional<Backend> backend;
  int jobs = 1;
};

struct ValidateOptions : LabOptions, MachineOptions {};

struct CheckOptions : LabOptions, MachineOptions {
  std::string file, json, html, sarif, gradescope, junit;
  bool all = false, watch = false, hint = false;
  ColumnUnit columns = ColumnUnit::byte;
};

/// A whole program, with a main() of its own, and how to run it.
struct ProgramOptions {
  std::vector<std::string> files, include_folders, definitions;
  int architecture = 80;
  int million_instructions = 400, host_seconds = 30;
  bool no_sandbox = false;
};

struct SanitizeOptions : ProgramOptions {
  std::string json, html, sarif, keep;
  bool all = false, counters = false;
  ColumnUnit columns = ColumnUnit::byte;
};

struct RunOptions : LabOptions, MachineOptions {
  std::string file, size, case_name, html;
  int steps = 0;                      ///< 0 if it is not given
  std::vector<std::string> settings;  ///< NAME=VALUE
  bool readable = false;
  ColumnUnit columns = ColumnUnit::byte;
};

struct ProfileOptions : LabOptions, MachineOptions {
  std::string file, card, size, case_name, json, html;
  int steps = 0;  ///< 0 if it is not given
};

struct ExplainOptions {
  std::string kind;
};

struct HandoutOptions {
  std::vector<std::string> labs;
  std::string rubric, out;
  bool solutions = false, only = false;
};

/// Names a failure: a run folder and a student in it, or a result of `check --json` and its source file.
struct FailureOptions : LabOptions, MachineOptions {
  std::string run, student, case_name;
  bool no_sandbox = false;
};

struct ReproOptions : FailureOptions {
  std::string out;
  bool no_hint = false;
};

struct TraceOptions : LabOptions, ProgramOptions {
  std::string size, case_name, thread, block, element;
  int steps = 0, launch = 0;  ///< 0 if they are not given
  bool reverse = false, readable = false;
};

struct NewLabOptions {
  std::string name, from;
};

struct BatchOptions : MachineOptions {
  bool no_sandbox = false, hint = false;
  int parts = 0;  ///< of a Slurm array; 0 if it is not given
};

struct GradeOptions : LabOptions, BatchOptions {
  std::string submissions, out, roster, course_seed;
  bool slurm = false;
  std::vector<std::string> sbatch_options;
};

struct ResumeOptions : BatchOptions {
  std::string run;
  int part = 0;
};

struct AdjustOptions {
  std::string run, student, lab, reason, from;
  std::vector<std::pair<Action, std::string>> actions;
};

struct ExportOptions {
  std::string run, format, sheet, out, column, mapping;
  std::vector<std::string> labs;
  bool missing_is_zero = false, no_scale = false, overwrite = false, each = false, sum = false;
};

struct SimilarOptions {
  std::string run;
  std::vector<std::string> earlier;
  int least_percent = 80;
};

struct GradescopeOptions : LabOptions {
  std::string out;
};

struct FetchNvccOptions {
  bool headers = false;
};

struct BenchOptions {
  std::string lab, size, json, svg;
  int steps = 0;  ///< 0 if it is not given
};

ExitCode run_check(const Context& context, const CheckOptions& options);
ExitCode run_sanitize(const Context& context, const SanitizeOptions& options);
ExitCode run_one_case(const Context& context, const RunOptions& options);
ExitCode run_profile(const Context& context, const ProfileOptions& options);
ExitCode run_explain(const Context& context, const ExplainOptions& options);
ExitCode run_handout(const Context& context, const HandoutOptions& options);
ExitCode run_repro(const Context& context, const ReproOptions& options);
ExitCode run_trace(const Context& context, const TraceOptions& options);
ExitCode run_new_lab(const Context& context, const NewLabOptions& options);
ExitCode run_grade(const Context& context, const GradeOptions& options);
ExitCode run_resume(const Context& context, const ResumeOptions& options);
ExitCode run_adjust(const Context& context, const AdjustOptions& options);
ExitCode run_export(const Context& context, const ExportOptions& options);
ExitCode run_similar(const Context& context, const SimilarOptions& options);
ExitCode run_gradescope(const Context& context, const GradescopeOptions& options);
ExitCode run_labs(const Context& context);
ExitCode run_doctor(const Context& context);
ExitCode run_fetch_nvcc(const Context& context, const FetchNvccOptions& options);
ExitCode run_validate(const Context& context, const ValidateOptions& options);
ExitCode run_bench(const Context& context, const BenchOptions& options);

/// Parses the arguments and runs their command.
ExitCode run_command_line(Context context, int count, const char* const* arguments);

}  // namespace gridmark
