// The rules for the formulas, the examples and the order of the shipped labs' texts.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <regex>

#include "common/simulated_program.h"
#include "support/text.h"

namespace gridmark::testing {
namespace {

/// The first group of each match.
std::vector<std::string> matches_in(const std::string& text, const char* pattern) {
  const std::regex regex(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), regex, 1), std::sregex_token_iterator()};
}

std::vector<std::string> labs_in_order() {
  return matches_in(read_file(source_folder() / "labs/README.md"), R"(\]\(([a-z-]+)/README\.md\))");
}

std::string text_of_lab(const std::string& lab) { return read_file(source_folder() / "labs" / lab / "README.md"); }

/// Jupyter shows a `math` fence as code, and GitHub reads what lies between dollars as Markdown first. So formulas go
/// between dollars, and hold nothing that Markdown changes: no escape, emphasis or tag.
std::vector<std::string> unportable_formulas(const std::string& text) {
  static const std::regex kMarkdown(R"(\\[^a-zA-Z]|[*<>`\n]|[^a-zA-Z0-9 ]_| _[^ ]|^ | $)");
  std::vector<std::string> faults = matches_in(text, "(```math)");
  const std::string inline_only = std::regex_replace(text, std::regex(R"(\n\n\$\$\n(.+)\n\$\$\n\n)"), " $$$1$$ ");
  const std::vector<std::string> parts = split(inline_only, '$');
  for (std::size_t i = 1; i < parts.size(); i += 2) {
    if (parts[i].empty() || i + 1 == parts.size() || std::regex_search(parts[i], kMarkdown)) faults.push_back(parts[i]);
  }
  return faults;
}

TEST(LabTexts, HaveFormulasThatJupyterAndGitHubBothRender) {
  for (const char* bad : {"```math\nx\n```", R"($a \, b$)", R"($\mathrm{a}_i$)", "$i <n$", "so\n$$\nx\n$$\n\n", "$x"})
    EXPECT_THAT(unportable_formulas(bad), ::testing::Not(::testing::IsEmpty())) << bad;
  for (const std::string& lab : labs_in_order()) {
    EXPECT_THAT(text_of_lab(lab), ::testing::HasSubstr("\n$$\n")) << lab;
    EXPECT_THAT(unportable_formulas(text_of_lab(lab)), ::testing::IsEmpty()) << lab;
  }
}

TEST(LabTexts, AreNumberedAndLinkedInTheOrderOfTheContents) {
  const std::vector<std::string> labs = labs_in_order();
  const auto number_of = [&](const std::string& lab) { return std::ranges::find(labs, lab) - labs.begin() + 1; };
  EXPECT_LT(number_of("transpose"), number_of("laplacian"));
  for (std::size_t i = 0; i < labs.size(); ++i) {
    const std::string text = text_of_lab(labs[i]);
    EXPECT_THAT(text, ::testing::StartsWith(fmt::format("# Lab {}:", i + 1)));
    if (i + 1 < labs.size()) {
      EXPECT_EQ(matches_in(text, R"(Next: \[.*?\]\(\.\./([a-z-]+)/)"), std::vector{labs[i + 1]});
    }
    for (const std::string& link : matches_in(text, R"(\[lab (\d+\]\(\.\./[a-z-]+)/)"))
      EXPECT_EQ(std::stoi(link), number_of(link.substr(link.rfind('/') + 1))) << labs[i] << ": " << link;
  }
}

TEST(LabTexts, HaveExamplesThatCompile) {
  std::string code;
  for (const std::string& lab : labs_in_order()) {
    const std::string text = text_of_lab(lab), fence = "```cpp\n";
    for (std::size_t at = text.find(fence); at != std::string::npos; at = text.find(fence, at)) {
      at += fence.size();
      const std::string block = text.substr(at, text.find("```", at) - at);
      if (contains(block, "{")) code += block;  // the others are signatures
    }
  }
  EXPECT_THAT(code, ::testing::HasSubstr("__shared__"));
  const TempFolder folder;
  write_file(folder.path() / "examples.cu", code + "void entry() {}\n");
  EXPECT_NO_THROW(build_file(folder.path() / "examples.cu", {"entry", "void entry()"}));
}

}  // namespace
}  // namespace gridmark::testing
