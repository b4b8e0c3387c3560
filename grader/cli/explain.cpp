// The explanations are data, in report/explanations/. Each kind of finding has a folder with text.md, whose first line
// is a summary, and wrong.cu. That is shown beside the kind's own right.cu or, if it has none, beside the plain
// explanations/right.cu. A topic of speed has slow.cu and fast.cu instead. All examples solve the one lab in
// explanations/course/.
#include <fmt/format.h>

#include <algorithm>

#include "cli/commands.h"
#include "evidence/finding.h"
#include "profile/advice.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

using Lines = std::vector<std::string>;

constexpr std::size_t kContextLines = 2;

Lines lines_of(const fs::path& file) {
  if (!fs::exists(file)) throw SetupError("the explanations are incomplete: " + file.string() + " is missing");
  std::string text = read_file(file);
  std::erase(text, '\r');
  if (text.ends_with('\n')) text.pop_back();
  return split(text, '\n');
}

/// Lists the part of `example` that differs from `other`, marked with `>`, and `context` more lines on each side. That
/// part is all but the lines that the two have in common at their start and at their end.
std::string listing(const Lines& example, const Lines& other, std::size_t context) {
  const auto [start, other_start] = std::ranges::mismatch(example, other);
  const auto stop = std::mismatch(example.rbegin(), std::make_reverse_iterator(start), other.rbegin(),
                                  std::make_reverse_iterator(other_start));
  const std::size_t begin = start - example.begin(), end = example.rend() - stop.first;
  std::string text;
  for (std::size_t i = begin - std::min(begin, context); i < std::min(example.size(), end + context); ++i) {
    text += fmt::format("  {} {:2} |{}{}\n", i >= begin && i < end ? '>' : ' ', i + 1, example[i].empty() ? "" : " ",
                        example[i]);
  }
  return text;
}

Lab lab_of_examples(const fs::path& folder) {
  const fs::path labs = folder / "course/labs";
  if (fs::is_directory(labs)) {
    for (const fs::directory_entry& entry : fs::directory_iterator(labs)) {
      if (entry.is_directory()) return load_lab(entry.path());
    }
  }
  throw SetupError("the explanations are incomplete: there is no lab in " + labs.string());
}

std::string list_of_kinds(const fs::path& folder) {
  std::string text;
  for (const std::string& kind : all_names<FindingKind>())
    text += fmt::format("{:19} {}\n", kind, lines_of(folder / kind / "text.md").front());
  text += "\nOf speed:\n";
  for (const Topic topic : kExplainedTopics)
    text += fmt::format("{:19} {}\n", name_of(topic), lines_of(folder / name_of(topic) / "text.md").front());
  return text + "\nFor one of them, with examples: gridmark explain KIND\n";
}

std::string explanation_of(const std::string& kind, const fs::path& folder) {
  std::string text = kind + ": ";
  for (const std::string& line : lines_of(folder / kind / "text.md")) text += line + "\n";
  const Lines wrong = lines_of(folder / kind / "wrong.cu");
  const Lines right = lines_of((fs::exists(folder / kind / "right.cu") ? folder / kind : folder) / "right.cu");
  const Lab lab = lab_of_examples(folder);
  text += fmt::format("\nThe task: {}. Lines that differ are marked with >.\n", lower_case(lab.title));
  text += "\nWrong:\n" + listing(wrong, right, wrong.size());
  text += "\nRight:\n" + listing(right, wrong, kContextLines);
  return text +
         fmt::format("\nTo see the finding, go to {} and run:\n  gridmark check {}/wrong.cu --lab {} --course course\n",
                     printable(folder.string()), kind, lab.id);
}

std::string explanation_of_topic(const std::string& topic, const fs::path& folder) {
  std::string text = topic + ": ";
  for (const std::string& line : lines_of(folder / topic / "text.md")) text += line + "\n";
  const Lines slow = lines_of(folder / topic / "slow.cu"), fast = lines_of(folder / topic / "fast.cu");
  const Lab lab = lab_of_examples(folder);
  text += fmt::format("\nThe task: {}. Lines that differ are marked with >.\n", lower_case(lab.title));
  text += "\nSlow:\n" + listing(slow, fast, slow.size()) + "\nFast:\n" + listing(fast, slow, kContextLines);
  return text + fmt::format(
                    "\nTo see the advice, go to {} and run:\n  gridmark profile {}/slow.cu --lab {} --course course "
                    "--size 16777216\n",
                    printable(folder.string()), topic, lab.id);
}

}  // namespace

ExitCode run_explain(const Context& context, const ExplainOptions& options) {
  const fs::path folder = context.installation.explanations();
  const std::string kind = replaced(lower_case(options.kind), " ", "-");
  std::vector<std::string> choices = all_names<FindingKind>();
  for (const Topic topic : kExplainedTopics) choices.emplace_back(name_of(topic));
  if (!kind.empty() && std::ranges::count(choices, kind) == 0)
    throw SetupError(
        fmt::format("there is no kind of finding or topic `{}`{}", options.kind, suggestion(kind, choices)));
  context.console.print(kind.empty()                    ? list_of_kinds(folder)
                        : parse_enum<FindingKind>(kind) ? explanation_of(kind, folder)
                                                        : explanation_of_topic(kind, folder));
  return ExitCode::done;
}

}  // namespace gridmark
