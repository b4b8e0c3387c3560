#include <fmt/format.h>

#include "cli/commands.h"
#include "course/batch/grading.h"
#include "course/roster/table.h"
#include "course/similarity/similarity.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::size_t kPairsShown = 20;

void add_specimens(const RunFolder& run, const std::string& lab, const std::string& prefix,
                   std::vector<NamedFingerprint>& fingerprints) {
  for (const SubmissionKey& submission : submissions_to_grade(run, {lab})) {
    const Source source = run.source(submission).value_or(Source());
    std::string text = source.text;
    for (const auto& [path, header] : source.headers) text += "\n" + header;
    fingerprints.push_back({prefix + submission.account, fingerprint_of(text)});
  }
}

std::vector<SimilarPair> pairs_of(const Context& context, const SimilarOptions& options, const RunFolder& run,
                                  const std::string& lab) {
  std::vector<NamedFingerprint> students, outside;
  add_specimens(run, lab, "", students);
  for (const std::string& earlier : options.earlier)
    add_specimens(RunFolder(earlier, RunAccess::share), lab, earlier + ": ", outside);
  Fingerprint stub;
  for (const Solution which : {Solution::stub, Solution::baseline, Solution::reference, Solution::tuned}) {
    const std::optional<fs::path> file = context.installation.solution_file(lab, which);
    if (!file) continue;
    if (which == Solution::stub) {
      stub = fingerprint_of(read_file(*file));
    } else {
      outside.push_back({"the shipped " + file->filename().string(), fingerprint_of(read_file(*file))});
    }
  }
  return similar_pairs(std::move(students), std::move(outside), stub, options.least_percent);
}

}  // namespace

ExitCode run_similar(const Context& context, const SimilarOptions& options) {
  const RunFolder run(options.run, RunAccess::share);
  std::string csv = csv_line({"lab", "student", "similar to", "percent shared", "rare runs shared"}), report;
  for (const std::string& lab : run.manifest.labs) {
    const std::vector<SimilarPair> pairs = pairs_of(context, options, run, lab);
    report += fmt::format("{}: {}\n", lab, counted(pairs.size(), "pair"));
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      const auto& [first, second, percent, rare_sequences] = pairs[i];
      csv += csv_line({lab, first, second, std::to_string(percent), std::to_string(rare_sequences)});
      if (i < kPairsShown)
        report += fmt::format("  {:3}% ({} rare)  {} and {}\n", percent, rare_sequences, first, second);
    }
  }
  run.put("similar.csv", csv);
  context.console.print(
      printable(fmt::format("{}Short labs have few solutions, so read the files before you conclude anything; see {}\n",
                            report, (run.path() / "similar.csv").string())));
  return ExitCode::done;
}

}  // namespace gridmark
