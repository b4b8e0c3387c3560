#include "course/handout/lab_index.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "support/regex.h"
#include "support/text.h"

namespace gridmark {
namespace {

std::string title_cell(const Lab& lab) { return replaced(replaced(lab.title, "|", "\\|"), "<", "\\<"); }

bool links_to_lab(const std::string& line, const std::string& lab) {
  return contains(line, "](" + lab + "/") || contains(line, "](./" + lab + "/");
}

}  // namespace

std::string introduction_in(const fs::path& home) {
  return !home.empty() && fs::exists(home / "labs/README.md") ? read_file(home / "labs/README.md") : "";
}

std::size_t place_in_introduction(const std::string& introduction, const std::string& lab) {
  return introduction.find("](" + lab + "/");
}

std::string file_table(const std::vector<IndexedLab>& labs, const Course& course) {
  const bool has_dates =
      std::ranges::any_of(labs, [&](const IndexedLab& entry) { return course.lab(entry.lab.id).late.due.has_value(); });
  std::string table =
      has_dates ? "| Your file | The lab | Due |\n|---|---|---|\n" : "| Your file | The lab |\n|---|---|\n";
  for (const IndexedLab& entry : labs) {
    const Lab& lab = entry.lab;
    table +=
        fmt::format("| `{}` | {} |{}\n", lab.file_name(),
                    entry.has_text ? fmt::format("[{}](labs/{}/README.md)", title_cell(lab), lab.id) : title_cell(lab),
                    has_dates ? " " + due_text(course.lab(lab.id)) + " |" : "");
  }
  return table;
}

std::string term_rules(const std::vector<IndexedLab>& labs, const Course& course) {
  if (course.file.empty()) return "";
  std::vector<std::string> best, limits;
  for (const IndexedLab& entry : labs) {
    const CourseLab lab = course.lab(entry.lab.id);
    if (lab.attempt == AttemptRule::best) best.push_back(lab.id);
    if (lab.most_slip_days < course.slip_days)
      limits.push_back(fmt::format(
          "{} on {}", lab.most_slip_days == 0 ? "none" : fmt::format("at most {}", lab.most_slip_days), lab.id));
  }
  std::string text = "\nYour latest attempt counts.";
  if (best.size() == labs.size()) {
    text = "\nYour best attempt counts, after any late penalty.";
  } else if (!best.empty()) {
    text += fmt::format(" In {}, your best attempt counts, after any late penalty.", fmt::join(best, ", "));
  }
  if (course.slip_days > 0) {
    text +=
        fmt::format("\nYou have {} for the term. Each covers one late day, and they are used in the order of the labs.",
                    counted(course.slip_days, "slip day"));
  }
  if (!limits.empty()) text += fmt::format("\nYou can use {}.", fmt::join(limits, ", and "));
  return text + "\n";
}

std::string with_own_index(const std::string& shipped, const std::vector<IndexedLab>& labs) {
  const std::size_t sections = std::min(shipped.find("\n## "), shipped.size());
  const std::vector<std::string> lines = split(shipped.substr(0, sections), '\n');
  std::string text = "# The labs\n\n| | Lab | Problem | New idea |\n|---|---|---|---|\n";
  for (std::size_t i = 0; i < labs.size(); ++i) {
    const Lab& lab = labs[i].lab;
    const auto row = std::ranges::find_if(
        lines, [&](const std::string& line) { return line.starts_with('|') && links_to_lab(line, lab.id); });
    text += row != lines.end()
                ? fmt::format("| {} {}\n", i + 1, row->substr(row->find('|', 1)))
                : fmt::format("| {0} | [{1}]({1}/README.md) | {2} | |\n", i + 1, lab.id, title_cell(lab));
  }
  return text + shipped.substr(sections);
}

std::string without_rows_of(const std::string& text, const std::vector<std::string>& absent,
                            const std::vector<IndexedLab>& labs) {
  static const Regex kRow(R"(\s*(?:\||[-*+] |\d+[.)] ).*\s*)");
  std::vector<std::string> lines = split(text, '\n');
  std::erase_if(lines, [&](const std::string& line) {
    return std::ranges::any_of(absent, [&](const std::string& lab) { return links_to_lab(line, lab); }) &&
           std::ranges::none_of(labs, [&](const IndexedLab& entry) { return links_to_lab(line, entry.lab.id); }) &&
           kRow.match(line);
  });
  return fmt::to_string(fmt::join(lines, "\n"));
}

}  // namespace gridmark
