#include "cli/commands.h"

#include <CLI/CLI.hpp>

#include "cli/completion.h"
#include "cli/option_syntax.h"
#include "course/run_folder/run_folder.h"
#include "judge/worker/worker_pool.h"

namespace gridmark {
namespace {

/// A run folder or a `repro` folder holds a copy of the course's labs. Commands on it then need no --course.
Context with_kept_course(Context context, const auto& options) {
  if constexpr (requires { options.run; }) use_kept_course(options.run, context.installation);
  if constexpr (requires { options.thread; }) use_kept_course(options.files[0], context.installation);
  if constexpr (requires { options.submissions; }) use_kept_course(options.out, context.installation);
  return context;
}

/// The command that the user chooses runs while `app` parses, and leaves its exit status in `code`.
void add_commands(CLI::App& app, const Context& context, ExitCode& code) {
  const auto add = [&]<class Options>(const char* name, const char* help,
                                      ExitCode (*run)(const Context&, const Options&)) {
    const auto options = std::make_shared<Options>();
    CLI::App* command = app.add_subcommand(name, help);
    command->callback([&, run, options] { code = run(with_kept_course(context, *options), *options); });
    describe(*command, *options);
  };
  const auto add_plain = [&](const char* name, const char* help, ExitCode (*run)(const Context&)) {
    app.add_subcommand(name, help)->callback([&, run] { code = run(context); });
  };
  add("check", "Judge and score one submission", run_check);
  add("run", "Try a submission at one size, and show what it prints", run_one_case);
  add("profile", "Find what makes a submission slow, and estimate its time on a card", run_profile);
  add("sanitize", "Run any CUDA program in the simulator, and find its races and stray accesses", run_sanitize);
  add("explain", "Explain a kind of finding or a topic of speed, with examples", run_explain);
  add("repro", "Shrink a student's failure into a folder that stands alone", run_repro);
  add("trace", "Follow one thread or one element in the simulator", run_trace);
  add("handout", "Make the folder that students get", run_handout);
  add("grade", "Grade a class", run_grade);
  add("resume", "Grade whatever a run still lacks, from its own copies", run_resume);
  add("adjust", "Record manual points, an override, an excusal or an extension", run_adjust);
  add("export", "Fill in the LMS's grade sheet", run_export);
  add("similar", "List pairs of submissions that are much alike", run_similar);
  add("gradescope", "Make a Gradescope autograder", run_gradescope);
  add("new-lab", "Start a lab of your own, in your course's folder", run_new_lab);
  add("validate", "Prove a rubric on this machine, before the lab is released", run_validate);
  add("bench", "Time the baseline, reference and tuned kernels against the GPU's limits", run_bench);
  add_plain("labs", "List the labs and their functions", run_labs);
  add_plain("doctor", "Say what this machine has, and how to get what is missing", run_doctor);
  add("fetch-nvcc", "Download nvcc, unless this machine has one, and print its path", run_fetch_nvcc);
}

}  // namespace

ExitCode run_command_line(Context context, int count, const char* const* arguments) {
  const std::vector<std::string> words(arguments, arguments + count);
  if (count > 1 && (words[1] == "sanitize" || words[1] == "trace")) {
    const auto dashes = std::ranges::find(words, "--");
    if (dashes != words.end()) context.program_arguments.assign(dashes + 1, words.end());
    count = static_cast<int>(dashes - words.begin());
  }
  CLI::App app("Grades CUDA labs, with a GPU or without one.", "gridmark");
  app.set_version_flag("--version", "gridmark " GRIDMARK_VERSION);
  app.require_subcommand(0, 1);
  ExitCode code = ExitCode::done;
  add_commands(app, context, code);
  app.add_subcommand("completion", "Print the completion script for bash and zsh")
      ->callback([&] { context.console.print(completion_script(app, context.installation.lab_ids())); })
      ->footer("Example: source <(gridmark completion)");
  app.footer(
      "Examples: gridmark check matmul.cu\n          gridmark grade submissions.zip --out run\n          gridmark "
      "grade --help");
  for (CLI::App* command : app.get_subcommands({})) {
    command
        ->add_option_function<std::string>(
            "--course", [&](const std::string& folder) { context.installation.course = fs::absolute(folder); },
            "A folder of your own labs and rubrics")
        ->type_name("DIR")
        ->check(quietly(CLI::Validator(CLI::ExistingDirectory).active(command->get_name() != "new-lab")));
  }
  gpu::GpuOptions gpu;
  CLI::App* worker = app.add_subcommand("worker")->group("")->callback([&] { serve(kChannelFd, gpu); });
  worker->add_option("--cuda", gpu.cuda_major);
  worker->add_option("--harness", gpu.harness);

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
