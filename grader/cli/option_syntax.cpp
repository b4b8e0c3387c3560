#include "cli/option_syntax.h"

#include "course/lms/sheet.h"
#include "support/parallel.h"

namespace gridmark {
namespace {

CLI::Option* add_text(CLI::App& command, const char* name, const char* value_name, auto& value, const char* help) {
  return command.add_option(name, value, help)->type_name(value_name)->allow_extra_args(false);
}

CLI::Option* add_count(CLI::App& command, const char* name, int& value, int most, const char* help) {
  return add_text(command, name, "N", value, help)->check(quietly(CLI::Range(1, most)));
}

void add_rubric_option(CLI::App& command, std::string& rubric) {
  add_text(command, "--rubric", "FILE", rubric, "A rubric instead of the lab's own")->check(quietly(CLI::ExistingFile));
}

void add_lab_options(CLI::App& command, LabOptions& options, const char* lab_help) {
  add_text(command, "--lab", "ID", options.lab, lab_help);
  add_rubric_option(command, options.rubric);
}

void add_machine_options(CLI::App& command, MachineOptions& options) {
  options.jobs = usable_cores();
  command
      .add_option_function<std::string>(
          "--backend", [&options](const std::string& name) { options.backend = parse_enum<Backend>(name); },
          "sim: the simulator alone; gpu: the GPU's cases and timing too; auto (default): gpu where there is one")
      ->check(quietly(CLI::IsMember({"auto", "sim", "gpu"})))
      ->type_name("NAME");
  add_count(command, "--jobs,-j", options.jobs, 1024, "How many cores to use (default: all)");
}

void add_columns_option(CLI::App& command, ColumnUnit& unit) {
  command
      .add_option_function<std::string>(
          "--columns", [&unit](const std::string& name) { unit = parse_enum<ColumnUnit>(name).value(); },
          "What a finding's column counts: byte (default), as vim does, or utf-16, as VS Code does")
      ->check(quietly(CLI::IsMember(all_names<ColumnUnit>())))
      ->type_name("UNIT");
}

void add_sandbox_option(CLI::App& command, bool& no_sandbox) {
  command.add_flag("--no-sandbox", no_sandbox, "Go on where the kernel cannot confine students' code and its compiler");
}

void add_batch_options(CLI::App& command, BatchOptions& options) {
  add_machine_options(command, options);
  add_sandbox_option(command, options.no_sandbox);
  command.add_flag("--hint", options.hint, "Seek the edit that mends each failing file, and group the class by it");
  add_count(command, "--parts", options.parts, 100000,
            "How many jobs Slurm's array has (default: one for every 25 submissions)");
}

void add_run(CLI::App& command, std::string& run) {
  add_text(command, "RUN", "", run, "The folder that `grade` wrote")->required();
}

void add_program_options(CLI::App& command, ProgramOptions& options) {
  add_text(command, "-I", "DIR", options.include_folders, "A folder of headers; repeat it for more")
      ->check(quietly(CLI::ExistingDirectory));
  add_text(command, "-D", "NAME[=VALUE]", options.definitions, "Define a macro; repeat it for more");
  add_text(command, "--arch", "N", options.architecture, "The compute capability to build for (default: 80)")
      ->transform([](const std::string& name) { return name.starts_with("sm_") ? name.substr(3) : name; })
      ->check(CLI::IsMember({"75", "80", "86", "89", "90"}));
  add_count(command, "--work", options.million_instructions, 1000000,
            "How many million warp instructions to simulate before sampling (default: 400)");
  add_count(command, "--seconds", options.host_seconds, 100000, "The host code's processor time (default: 30)");
  add_sandbox_option(command, options.no_sandbox);
}

void add_size_options(CLI::App& command, std::string& size, int& steps) {
  add_text(command, "--size", "SIZE", size,
           "The extents, in the order of the function's arguments, as in 33x17 or FUNCTION:33x17,START");
  add_count(command, "--steps", steps, 1000000000, "How many steps, in a lab that takes steps");
}

void add_readable_option(CLI::App& command, bool& readable) {
  command.add_flag("--readable", readable,
                   "Use small whole numbers that tell their position, in place of random inputs");
}

CLI::Option* add_case_option(CLI::App& command, std::string& name) {
  return add_text(command, "--case", "NAME", name, "A case of the rubric, as a finding names it, in place of a size")
      ->excludes("--size")
      ->excludes("--steps");
}

}  // namespace

void describe(CLI::App& command, CheckOptions& options) {
  add_text(command, "FILE", "", options.file, "The submission: a .cu file, or a folder, archive or notebook with one")
      ->required();
  add_lab_options(command, options, "The lab, if the file is not named after it");
  add_machine_options(command, options);
  add_text(command, "--json", "PATH", options.json, "Write the result as JSON; - writes only that, to stdout");
  add_text(command, "--html", "PATH", options.html, "Write it as a page");
  add_text(command, "--sarif", "PATH", options.sarif, "Write the findings as SARIF, for an editor");
  add_text(command, "--gradescope", "PATH", options.gradescope, "Write it as Gradescope's results.json");
  add_text(command, "--junit", "PATH", options.junit, "Write it as JUnit XML");
  command.add_flag("--all", options.all, "Show every finding, not only the first few");
  add_columns_option(command, options.columns);
  command.add_flag("--hint", options.hint, "If it fails, try small edits, and say on which line one helps");
  command.add_flag("--watch", options.watch, "Check again whenever the file is saved");
  command.footer("Example: gridmark check matmul.cu\nExit status: 0 pass, 1 fail, 2 bad usage or set-up, 3 unjudged");
}

void describe(CLI::App& command, SanitizeOptions& options) {
  command.add_option("FILE", options.files, "The program's .cu and .cpp files, or a notebook")
      ->type_name("")
      ->required();
  add_program_options(command, options);
  add_text(command, "--json", "PATH", options.json, "Write the result as JSON; - writes only that, to stdout");
  add_text(command, "--html", "PATH", options.html, "Write it as a page, with each line's counters");
  add_text(command, "--sarif", "PATH", options.sarif, "Write the findings as SARIF, for an editor");
  add_text(command, "--keep", "DIR", options.keep, "Save the files that the program writes in this new folder");
  command.add_flag("--counters", options.counters, "Show each line's loads, stores, bank conflicts and divergence");
  command.add_flag("--all", options.all, "Show every finding, not only the first few");
  add_columns_option(command, options.columns);
  command.footer(
      "The program's own arguments follow --, and it reads this command's standard input.\n"
      "Example: gridmark sanitize main.cpp kernels.cu -I include -D N=64 -- 100 <input.txt\n"
      "Exit status: 0 pass, 1 fail, 2 bad usage or set-up, 3 unjudged");
}

void describe(CLI::App& command, RunOptions& options) {
  add_text(command, "FILE", "", options.file, "The submission")->required();
  add_size_options(command, options.size, options.steps);
  CLI::Option* set = add_text(command, "--set", "NAME=VALUE", options.settings,
                              "Another of the function's numbers; repeat it for more");
  add_case_option(command, options.case_name)->excludes(set);
  add_readable_option(command, options.readable);
  add_lab_options(command, options, "The lab, if the file is not named after it");
  add_machine_options(command, options);
  add_text(command, "--html", "PATH", options.html, "Write the result as a page, with pictures");
  add_columns_option(command, options.columns);
  command.footer("Example: gridmark run heat-global.cu --size 33x17 --steps 2");
}

void describe(CLI::App& command, ProfileOptions& options) {
  add_text(command, "FILE", "", options.file, "The submission")->required();
  add_text(command, "--card", "NAME", options.card,
           "The card to estimate for, such as t4, a100, h100 or h200 (default: this machine's, or else h100)");
  add_size_options(command, options.size, options.steps);
  add_case_option(command, options.case_name);
  add_lab_options(command, options, "The lab, if the file is not named after it");
  add_machine_options(command, options);
  add_text(command, "--json", "PATH", options.json, "Write the profile as JSON; - writes only that, to stdout");
  add_text(command, "--html", "PATH", options.html, "Write it as a page");
  command.footer(
      "Without --size or --case, it profiles the case that the rubric times.\n"
      "Example: gridmark profile matmul.cu --card t4\n"
      "Exit status: 0 profiled, 1 the file has an error, 2 bad usage or set-up, 3 it cannot be profiled");
}

void describe(CLI::App& command, ExplainOptions& options) {
  add_text(command, "KIND", "", options.kind, "A kind of finding, or a topic of speed (default: list them)");
  command.footer("Example: gridmark explain race");
}

void describe(CLI::App& command, HandoutOptions& options) {
  add_text(command, "--out", "DIR", options.out, "The folder to publish")->required();
  add_text(command, "--lab", "ID", options.labs,
           "A lab to add or make again; repeat it for more (default: those of course.yaml, or all)");
  add_rubric_option(command, options.rubric);
  command.add_flag("--only", options.only, "Take out the other labs and solutions that the folder has from earlier");
  command.add_flag("--solutions", options.solutions, "Add the solutions and the hidden cases, for after the deadline");
  command.footer("Example: gridmark handout --out handout --lab matmul");
}

void describe(CLI::App& command, ReproOptions& options) {
  add_text(command, "RUN", "", options.run, "The folder that `grade` wrote, or a result of `check --json`")->required();
  add_text(command, "STUDENT", "", options.student, "As in the gradebook; with a result, the student's file")
      ->required();
  add_text(command, "--out", "DIR", options.out, "The folder to write")->required();
  add_lab_options(command, options, "The lab, if the student handed in several");
  add_text(command, "--case", "NAME", options.case_name, "The case to start from (default: that of the first finding)");
  add_machine_options(command, options);
  add_sandbox_option(command, options.no_sandbox);
  command.add_flag("--no-hint", options.no_hint, "Do not seek the edit that mends the file");
  command.footer("Example: gridmark repro run student-03 --lab matmul --out bug");
}

void describe(CLI::App& command, TraceOptions& options) {
  command
      .add_option("TARGET", options.files,
                  "A folder that `repro` wrote, a submission with --size or --case, or a whole program's files")
      ->type_name("")
      ->required()
      ->check(quietly(CLI::ExistingPath));
  CLI::Option* thread = add_text(command, "--thread", "X,Y,Z", options.thread,
                                 "Follow this thread, line by line (default: that of the first finding)");
  add_text(command, "--block", "X,Y,Z", options.block, "The block of that thread, or of a shared element (default: 0)");
  add_text(command, "--element", "ARRAY[I][J]", options.element,
           "List who wrote and read this element, and the terms of its right value")
      ->excludes(thread);
  add_count(command, "--launch", options.launch, 1000000000, "Only this launch, counted from 1");
  command.add_flag("--reverse", options.reverse, "Run the blocks, and each block's warps, in reverse order");
  add_size_options(command, options.size, options.steps);
  add_case_option(command, options.case_name);
  add_readable_option(command, options.readable);
  add_lab_options(command, options, "The lab, if the file is not named after it");
  add_program_options(command, options);
  command.footer(
      "Examples: gridmark trace bug --thread 3,1\n          gridmark trace matmul.cu --size 33x17x5 --element "
      "'c[32][0]'\n          gridmark trace sum.cu --element 'd_out[3]' -- 100");
}

void describe(CLI::App& command, NewLabOptions& options) {
  add_text(command, "NAME", "", options.name, "The lab's id, as in vector-add")->required();
  add_text(command, "--from", "ID", options.from, "Start from a copy of this lab");
  command.footer("Example: gridmark new-lab vector-add --course my-course");
}

void describe(CLI::App& command, GradeOptions& options) {
  add_text(command, "SUBMISSIONS", "", options.submissions,
           "An LMS's download, zipped or not, or a folder of students' folders")
      ->required()
      ->check(quietly(CLI::ExistingPath));
  add_text(command, "--out", "RUN", options.out,
           "The folder for the results; giving it again resumes or updates the run")
      ->required();
  add_lab_options(command, options, "Grade this lab only (default: every lab that someone handed in)");
  add_text(command, "--roster", "FILE", options.roster,
           "A CSV of the class, or the LMS's grade sheet; everyone on it gets a row");
  add_text(command, "--course-seed", "TEXT", options.course_seed,
           "A secret of your own for the inputs, which also gives each hidden case a twin");
  add_batch_options(command, options);
  CLI::Option* slurm = command.add_flag("--slurm", options.slurm, "Grade in Slurm jobs, and return at once");
  add_text(command, "--sbatch", "OPTION", options.sbatch_options,
           "An option for those jobs, as in --sbatch=--gres=gpu:1; repeat it for more")
      ->needs(slurm);
  command.get_option("--parts")->needs(slurm);
  command.footer("Example: gridmark grade submissions.zip --out run --lab matmul");
}

void describe(CLI::App& command, ResumeOptions& options) {
  add_run(command, options.run);
  add_batch_options(command, options);
  add_text(command, "--part", "I", options.part, "Grade only this share, from 0, and write no tables")
      ->check(quietly(CLI::Range(0, 99999)))
      ->needs("--parts");
  command.footer("Example: gridmark resume run --backend gpu");
}

void describe(CLI::App& command, AdjustOptions& options) {
  add_run(command, options.run);
  add_text(command, "STUDENT", "", options.student, "As in the gradebook, or an id or a name");
  add_text(command, "--lab", "ID", options.lab, "The lab, if the run has several");
  const auto add_action = [&](Action action, const std::string& value_name, const char* help) {
    const std::string name = "--" + std::string(name_of(action));
    const auto keep = [&options, action](const std::string& value) { options.actions.emplace_back(action, value); };
    (value_name.empty() ? command.add_flag_callback(
                              name, [keep] { keep(""); }, help)
                        : command.add_option_function<std::string>(name, keep, help)->type_name(value_name))
        ->needs("STUDENT");
  };
  add_action(Action::clear, "", "Take back the student's earlier adjustments");
  add_action(Action::points, "N", "Add points of the staff's, or take some off");
  add_action(Action::override, "N", "Set the final score; needs --reason");
  add_action(Action::excuse, "", "Excuse the student from the lab");
  add_action(Action::extend, "TIME", "Give the student another due time");
  add_action(Action::submitted, "TIME", "Say when the work came in");
  add_text(command, "--reason", "TEXT", options.reason, "Why; the student sees it");
  add_text(command, "--from", "FILE", options.from, "A CSV of adjustments, or of students and points");
  command.footer("Example: gridmark adjust run student-07 --extend '2031-03-06 23:59'");
}

void describe(CLI::App& command, ExportOptions& options) {
  add_run(command, options.run);
  add_text(command, "--format", "", options.format, "The LMS")
      ->required()
      ->check(CLI::IsMember(all_names<SheetFormat>()));
  add_text(command, "--sheet", "FILE", options.sheet, "The grade sheet, as the LMS exports it");
  add_text(command, "--out", "FILE", options.out, "The file to upload")->required();
  add_text(command, "--lab", "ID", options.labs, "The lab; repeat it for more (default: all of the run's)");
  CLI::Option* column = add_text(command, "--column", "TITLE", options.column,
                                 "The one column to fill in (default: the one named after the lab)");
  CLI::Option* sum =
      command.add_flag("--sum", options.sum, "Add the labs up in one column (default without a course.yaml)");
  command.add_flag("--each", options.each, "Fill in a column for each lab (default with a course.yaml)")
      ->excludes(column)
      ->excludes(sum);
  add_text(command, "--map", "FILE", options.mapping,
           "A CSV of `student` and the sheet's `id`, for those who do not match; the run keeps it");
  command.add_flag("--missing-as-zero", options.missing_is_zero, "Give 0 for work that was not handed in");
  command.add_flag("--overwrite", options.overwrite,
                   "Also replace the sheet's excusals, and grades that this run did not export");
  command.add_flag("--no-scale", options.no_scale, "Do not scale scores to the column's maximum");
  command.footer("Example: gridmark export run --format canvas --sheet grades.csv --out upload.csv");
}

void describe(CLI::App& command, SimilarOptions& options) {
  add_run(command, options.run);
  add_text(command, "--earlier", "RUN", options.earlier,
           "An earlier term's run, to compare with too; repeat it for more");
  add_text(command, "--least", "PERCENT", options.least_percent, "How much two files must share (default: 80)")
      ->check(quietly(CLI::Range(1, 100)));
  command.footer("Example: gridmark similar run --earlier last-year");
}

void describe(CLI::App& command, GradescopeOptions& options) {
  add_lab_options(command, options, "The lab");
  add_text(command, "--out", "FILE", options.out, "The zip to upload")->required();
  command.footer("Example: gridmark gradescope --lab matmul --out autograder.zip");
}

void describe(CLI::App& command, ValidateOptions& options) {
  add_text(command, "LAB", "", options.lab, "The lab (default: all)");
  add_lab_options(command, options, "The same as LAB");
  add_machine_options(command, options);
  command.footer("Example: gridmark validate matmul --rubric my-matmul.yaml");
}

void describe(CLI::App& command, FetchNvccOptions& options) {
  command.add_flag("--headers", options.headers, "Print the folder of its headers instead, for an editor");
}

void describe(CLI::App& command, BenchOptions& options) {
  add_text(command, "LAB", "", options.lab, "The lab (default: all)");
  add_size_options(command, options.size, options.steps);
  command.get_option("--size")->needs("LAB");
  command.get_option("--steps")->needs("--size");
  add_text(command, "--json", "PATH", options.json, "Write the figures as JSON; - writes only that, to stdout");
  add_text(command, "--svg", "PATH", options.svg, "Draw them on a roofline");
  command.footer("Examples: gridmark bench --svg roofline.svg\n          gridmark bench wave --size 500 --steps 99999");
}

}  // namespace gridmark
