#include "report/program_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/access_pictures.h"
#include "report/excerpt.h"
#include "report/page_parts.h"
#include "report/result_json.h"
#include "report/source_views.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::size_t kMostNamedFiles = 5;

std::string ending_text(const ProgramRun& run) {
  if (run.sample) return "sampled in the simulator, and stopped at launch " + std::to_string(run.sample->number);
  const int status = run.exit_status.value_or(0);
  return status == 0 ? "in the simulator"
                     : fmt::format("in the simulator; the program's own exit status is {}", status);
}

std::string counters_listing(const ReportedProgram& program) {
  const LineTable table = line_table_of(program.source);
  const SourceLines lines = source_lines(program.source);
  std::string text, last_file;
  for (const auto& [number, counters] : program.result.run.counters) {
    const auto [file, line] = table.place_of(number);
    const std::string counts = counters_text(counters);
    if (line == 0 || line > std::ssize(lines.at(file)) || counts.empty()) continue;
    if (file != std::exchange(last_file, file)) text += "   --> " + file + "\n";
    text += fmt::format("{:4} | {}\n     = {}\n", line, lines.at(file)[line - 1].substr(0, kLongestQuotedLine), counts);
  }
  return text.empty() ? "no kernel has any counts\n\n"
                      : "counters, in which a load or store counts once for each warp:\n" + text + "\n";
}

std::string written_text(const std::vector<std::string>& files) {
  if (files.empty()) return "";
  const std::size_t named = std::min(files.size(), kMostNamedFiles);
  return fmt::format("it wrote {}{} in its scratch folder, which only --keep DIR saves\n",
                     fmt::join(std::span(files).first(named), ", "),
                     named < files.size() ? fmt::format(" and {} more", files.size() - named) : "");
}

nlohmann::ordered_json program_json(const ReportedProgram& program) {
  const ProgramRun& run = program.result.run;
  nlohmann::ordered_json json{{"file", program.source.name},
                              {"verdict", program.result.verdict},
                              {"findings", findings_json(run.findings)},
                              {"faults", program.result.internal_errors},
                              {"output", run.output},
                              {"exit_status", nullptr},
                              {"counters", counters_json(run.counters, line_table_of(program.source))}};
  if (!run.compiler_warnings.empty()) json["compiler_warnings"] = warnings_json(run.compiler_warnings);
  if (run.exit_status) json["exit_status"] = *run.exit_status;
  if (run.sample) {
    json["sample"] = {{"launch", run.sample->number},
                      {"kernel", run.sample->kernel},
                      {"blocks_run", run.sample->blocks_run},
                      {"blocks_launched", run.sample->blocks}};
  }
  return json;
}

/// Several programs have no one main file, so each finding names its own.
nlohmann::ordered_json joined_json(std::span<const ReportedProgram> programs) {
  Verdict verdict = Verdict::pass;
  std::vector<Finding> findings;
  std::vector<std::string> internal_errors;
  std::string output;
  nlohmann::ordered_json each;
  for (const ReportedProgram& program : programs) {
    verdict = worse_of(verdict, program.result.verdict);
    for (Finding finding : program.result.run.findings) {
      if (finding.file.empty()) finding.file = program.source.name;
      if (finding.other_file.empty() && finding.other_line != 0) finding.other_file = program.source.name;
      findings.push_back(std::move(finding));
    }
    std::ranges::copy(program.result.internal_errors, std::back_inserter(internal_errors));
    output += program.result.run.output;
    each.push_back(program_json(program));
  }
  return {{"verdict", verdict},
          {"findings", findings_json(findings)},
          {"faults", internal_errors},
          {"output", output},
          {"programs", each}};
}

std::string unchecked_text(const ProgramRun& run) {
  if (!run.sample) return "";
  return fmt::format(
      "Launch {}, of {}, is too much work for the simulator. It ran {} of that launch's {}, and nothing after it.",
      run.sample->number, run.sample->kernel, readable_number(run.sample->blocks_run),
      readable_count(run.sample->blocks, "block"));
}

/// `part` starts each id, so that the programs of one page do not share any.
View program_view(const ReportedProgram& program, const std::string& part) {
  const auto& [verdict, run, internal_errors] = program.result;
  const View accesses = accesses_view(run.accesses, program.source);
  const std::string found = verdict == Verdict::unjudged ? "gridmark could not tell whether this program is right"
                                                         : "gridmark found " + findings_count_text(run.findings);
  return {{"name", program.name},
          {"page_part", part},
          {"verdict", verdict},
          {"summary", fmt::format("{}, {}.", found, ending_text(run))},
          {"unchecked", unchecked_text(run)},
          {"internal_errors", internal_errors},
          {"output", run.output},
          {"has_findings", !run.findings.empty() || !internal_errors.empty()},
          {"findings", findings_view(run.findings, program.source)},
          {"has_counters", !run.counters.empty()},
          {"files", files_view(program.source, run.findings, run.counters, traffic_by_line(run.counters))},
          {"has_accesses", !accesses.empty()},
          {"accesses", accesses}};
}

}  // namespace

std::string program_report(const ReportedProgram& program, TerminalStyle style, bool with_counters) {
  const auto& [verdict, run, internal_errors] = program.result;
  std::string text = run.output.empty() ? "" : run.output.ends_with('\n') ? "\n" : "\n\n";
  text += findings_report(
      {.findings = run.findings, .compiler_warnings = run.compiler_warnings, .internal_errors = internal_errors},
      program.name, program.source, style);
  text += printable((with_counters ? counters_listing(program) : "") + written_text(run.discarded_files) +
                    program.name + ": ");
  return text + verdict_word(verdict, style) + ", " + ending_text(run) + "\n";
}

std::string programs_json(std::span<const ReportedProgram> programs, const std::string& toolkit) {
  nlohmann::ordered_json json{{"schema", 1}, {"toolkit", toolkit}};
  json.update(programs.size() == 1 ? program_json(programs[0]) : joined_json(programs));
  return json_text(json, 2);
}

std::string programs_page(std::span<const ReportedProgram> programs, const std::string& title,
                          const std::string& toolkit) {
  View page{{"title", title}, {"toolkit", toolkit}, {"has_several", programs.size() > 1}};
  for (const ReportedProgram& program : programs) {
    const std::string part = programs.size() == 1 ? "" : fmt::format("program{}-", page["programs"].size());
    page["programs"].push_back(program_view(program, part));
    add_section(page, part + "top", fmt::format("{}: {}", program.name, name_of(program.result.verdict)));
  }
  return render_file("programs.html", page);
}

}  // namespace gridmark
