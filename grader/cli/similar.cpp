#include <fmt/format.h>

#include "cli/commands.h"
#include "course/roster/table.h"
#include "course/similarity/similarity.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::size_t kPairsShown = 20;

}  // namespace

ExitCode run_similar(const Context& context, const SimilarOptions& options) {
  const RunFolder run(options.run, RunAccess::share);
  std::string csv = csv_line({"lab", "student", "similar to", "percent shared", "rare runs shared"}), report;
  for (const std::string& lab : run.manifest.labs) {
    const std::vector<SimilarPair> pairs =
        similar_submissions(run, context.installation, lab, options.earlier, options.least_percent);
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
