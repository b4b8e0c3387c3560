#include <algorithm>
#include <set>

#include "common/program.h"
#include "support/text.h"

namespace gridmark::testing {
namespace {

struct Labels {
  std::vector<std::string> words;  ///< after "expect:"
  std::set<int> marked_lines;
  std::string help, bare_source;
};

Labels read_labels(const fs::path& file) {
  Labels labels;
  int number = 0;
  for (std::string line : split(read_file(file), '\n')) {
    ++number;
    if (line.starts_with("// expect: ")) labels.words = split(line.substr(line.find(':') + 2), ' ');
    if (line.starts_with("// help: ")) labels.help = line.substr(line.find(':') + 2);
    if (line.ends_with("// here")) labels.marked_lines.insert(number);
    line = line.substr(
        0, std::min({line.find("// expect:"), line.find("// about:"), line.find("// here"), line.find("// help:")}));
    labels.bare_source += line + "\n";
  }
  return labels;
}

bool has_finding(const json& result, const std::string& severity, const std::string& kinds,
                 const std::set<int>& lines) {
  const auto is_marked = [&](const json& line) { return line.is_number() && lines.contains(line); };
  return std::ranges::any_of(result["findings"], [&](const json& finding) {
    return finding["severity"] == severity &&
           std::ranges::count(split(kinds, '|'), finding["kind"].get<std::string>()) > 0 &&
           (lines.empty() || is_marked(finding["line"]) || is_marked(finding["other_line"]));
  });
}

std::vector<std::string> labelled_folders() {
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(source_folder() / "tests/submissions")) {
    if (entry.is_directory()) names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

class Labelled : public ::testing::TestWithParam<std::string> {};

TEST_P(Labelled, IsJudgedAsLabelled) {
  const Labels labels = read_labels(submission(GetParam()));
  ASSERT_GE(labels.words.size(), 2);
  const TempFolder folder;
  const fs::path file = folder.path() / submission(GetParam()).filename();
  write_file(file, labels.bare_source);
  const Ran ran = check(file);
  const json result = ran.result();
  SCOPED_TRACE(result["findings"].dump(1) + result["criteria"].dump() + result["faults"].dump());

  const std::string &verdict = labels.words[0], &detail = labels.words[1];
  ASSERT_EQ(result["verdict"], verdict);
  if (verdict == "fail") {
    EXPECT_EQ(ran.code, 1);
    EXPECT_TRUE(has_finding(result, "error", detail, labels.marked_lines));
    EXPECT_LT(result["score"], result["max_score"]);
    const json& first = result["findings"][0];
    EXPECT_THAT(first.value("cause", "") + "; " + first.value("help", ""), HasSubstr(labels.help));
  } else if (verdict == "unjudged") {
    EXPECT_EQ(ran.code, 3);
    EXPECT_TRUE(has_finding(result, "unjudged", detail, labels.marked_lines));
    EXPECT_TRUE(result["score"].is_null());
  } else if (detail == "warning") {
    EXPECT_EQ(ran.code, 0);
    EXPECT_TRUE(has_finding(result, "warning", labels.words.at(2), labels.marked_lines));
  } else {
    EXPECT_EQ(ran.code, 0);
    EXPECT_EQ(result["score"] == result["max_score"], detail == "technique");
    EXPECT_FALSE(has_finding(result, "warning", "uninitialized-read", {}));
  }
}

INSTANTIATE_TEST_SUITE_P(Submissions, Labelled, ::testing::ValuesIn(labelled_folders()), [](const auto& info) {
  std::string name = info.param;
  std::ranges::replace(name, '-', '_');
  return name;
});

}  // namespace
}  // namespace gridmark::testing
