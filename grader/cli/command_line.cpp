#include "cli/command_line.h"

#include <CLI/CLI.hpp>

#include "support/parallel.h"
#include "worker/serve.h"

namespace gridmark {
namespace {

void add_grading_options(CLI::App& command, GradingOptions& options, const std::string& lab_help) {
  options.jobs = usable_cores();
  command.add_option("--lab", options.lab, lab_help)->type_name("ID");
  command
      .add_option_function<std::string>(
          "--backend", [&options](const std::string& name) { options.backend = parse_enum<Backend>(name); },
          "sim: the simulator alone; gpu: the GPU's cases and timing too; auto (default): gpu where there is one")
      ->check(CLI::IsMember({"auto", "sim", "gpu"}))
      ->type_name("");
  command.add_option("--rubric", options.rubric, "A rubric instead of the lab's own")
      ->check(CLI::ExistingFile)
      ->type_name("");
  command.add_option("--jobs,-j", options.jobs, "How many cores to use (default: all)")
      ->check(CLI::Range(1, 1024))
      ->type_name("");
}

CLI::App* add_check(CLI::App& app, CheckOptions& options) {
  CLI::App* command = app.add_subcommand("check", "Judge and score one file");
  command->add_option("FILE", options.file, "The submission")->required()->check(CLI::ExistingFile)->type_name("");
  add_grading_options(*command, options, "The lab, if the file is not named after it");
  command->add_option("--json", options.json, "Write the result as JSON; - writes only that, to stdout")
      ->type_name("PATH");
  command->add_option("--html", options.html, "Write the result as a page")->type_name("PATH");
  command->add_flag("--all", options.all, "Show every finding, not only the first few");
  command->footer("Example: gridmark check matmul.cu\nExit status: 0 pass, 1 fail, 2 bad usage or set-up, 3 unjudged");
  return command;
}

CLI::App* add_grade(CLI::App& app, GradeOptions& options) {
  CLI::App* command = app.add_subcommand("grade", "Grade a class");
  command->add_option("SUBMISSIONS", options.submissions, "A folder with one folder for each student")
      ->required()
      ->check(CLI::ExistingPath)
      ->type_name("");
  command->add_option("--out", options.out, "The run folder, for the results; running again resumes or updates it")
      ->required()
      ->type_name("RUN");
  add_grading_options(*command, options, "Grade this lab only (default: every lab that someone handed in)");
  command->add_flag("--no-sandbox", options.no_sandbox,
                    "Run students' code unconfined, where the kernel cannot confine it");
  command->footer("Example: gridmark grade submissions --out run --lab matmul");
  return command;
}

CLI::App* add_validate(CLI::App& app, GradingOptions& options) {
  CLI::App* command = app.add_subcommand("validate", "Prove a rubric on this machine, before the lab is released");
  command->add_option("LAB", options.lab, "The lab (default: all)")->type_name("");
  add_grading_options(*command, options, "The same as LAB");
  command->footer("Example: gridmark validate matmul --rubric my-matmul.yaml");
  return command;
}

CLI::App* add_bench(CLI::App& app, BenchOptions& options) {
  CLI::App* command =
      app.add_subcommand("bench", "Time the baseline, reference and tuned kernels against the GPU's limits");
  command->add_option("LAB", options.lab, "The lab (default: all)")->type_name("");
  command->add_option("--json", options.json, "Write the figures as JSON; - writes only that, to stdout")
      ->type_name("PATH");
  command->add_option("--svg", options.svg, "Draw them on a roofline")->type_name("PATH");
  command->footer("Example: gridmark bench transpose --svg roofline.svg");
  return command;
}

}  // namespace

ExitCode run_command_line(const Context& context, int count, const char* const* arguments) {
  CLI::App app("Grades CUDA labs, with a GPU or without one.", "gridmark");
  app.set_version_flag("--version", "gridmark " GRIDMARK_VERSION);
  app.require_subcommand(0, 1);
  ExitCode code = ExitCode::done;

  CheckOptions check;
  add_check(app, check)->callback([&] { code = run_check(context, check); });
  GradeOptions grade;
  add_grade(app, grade)->callback([&] { code = run_grade(context, grade); });
  app.add_subcommand("labs", "List the labs and their functions")->callback([&] { code = run_labs(context); });
  app.add_subcommand("doctor", "Say what this machine has, and how to get what is missing")->callback([&] {
    code = run_doctor(context);
  });
  GradingOptions validate;
  add_validate(app, validate)->callback([&] { code = run_validate(context, validate); });
  BenchOptions bench;
  add_bench(app, bench)->callback([&] { code = run_bench(context, bench); });
  app.add_subcommand("worker")->group("")->callback([] { serve(kChannelFd); });

  try {
    app.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? ExitCode::done : ExitCode::bad_usage;
  }
  if (!app.get_subcommands().empty()) return code;
  context.console.note(app.help());
  return ExitCode::bad_usage;
}

}  // namespace gridmark
