#include "course/gradebook/leaderboard.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "report/page_parts.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// A page folds the places after these away.
constexpr std::size_t kTopPlaces = 10;

bool enters(const LabGrade& grade) {
  return grade.raw && grade.raw->verdict == Verdict::pass && !grade.raw->card.empty() && !grade.excused &&
         !grade.overridden;
}

std::string ms_text(double ms) { return fmt::format("{:#.4g}", ms); }

void add_boards(const Gradebook& gradebook, const std::string& lab, std::vector<Leaderboard>& boards) {
  std::map<std::pair<std::string, std::string>, Leaderboard> by_card_and_case;
  std::set<std::pair<std::string, std::string>> entered;
  for (const GradebookRow& row : gradebook.rows) {
    const LabGrade& grade = row.labs.at(lab);
    if (!enters(grade) || !entered.emplace(grade.submitter, grade.earlier_source).second) continue;
    for (const CaseTime& time : grade.raw->times) {
      Leaderboard& board =
          by_card_and_case.try_emplace({grade.raw->card, time.name}, Leaderboard{lab, grade.raw->card, time.name})
              .first->second;
      board.ms.push_back(time.ms);
      if (time.reference_ms > 0) board.reference_ms.push_back(time.reference_ms);
    }
  }
  for (auto& [key, board] : by_card_and_case) {
    std::ranges::sort(board.ms);
    std::ranges::sort(board.reference_ms);
    boards.push_back(std::move(board));
  }
}

}  // namespace

std::size_t Leaderboard::place_of(double time) const {
  const auto is_faster = [&](double other) { return other < time && ms_text(other) != ms_text(time); };
  return std::ranges::partition_point(ms, is_faster) - ms.begin() + 1;
}

std::vector<Leaderboard> leaderboards(const Gradebook& gradebook) {
  std::vector<Leaderboard> boards;
  for (const std::string& lab : gradebook.ranked_labs) add_boards(gradebook, lab, boards);
  return boards;
}

View leaderboards_view(const std::vector<Leaderboard>& boards) {
  View view = View::array();
  for (const Leaderboard& board : boards) {
    View parts;
    for (std::size_t i = 0; i < board.ms.size(); ++i) {
      const double ms = board.ms[i];
      parts[i < kTopPlaces ? 0 : 1]["places"].push_back(
          {{"place", board.place_of(ms)}, {"ms", ms_text(ms)}, {"percent", percent_of(board.ms[0], ms)}});
    }
    if (board.ms.size() > kTopPlaces) parts[1]["more"] = counted(board.ms.size() - kTopPlaces, "more time");
    const std::vector<double>& reference = board.reference_ms;
    view.push_back({{"lab", board.lab},
                    {"card", board.card},
                    {"case", board.case_name},
                    {"reference_ms", reference.empty() ? "" : ms_text(reference[reference.size() / 2])},
                    {"parts", parts}});
  }
  return view;
}

std::string leaderboard_page(const std::vector<Leaderboard>& boards) {
  return render_file("leaderboard_page.html", {{"title", "Leaderboard"}, {"boards", leaderboards_view(boards)}});
}

std::string places_text(const std::vector<Leaderboard>& boards, const std::string& lab, const LabGrade& grade) {
  if (!enters(grade)) return "";
  std::string text;
  for (const Leaderboard& board : boards) {
    const auto time = std::ranges::find(grade.raw->times, board.case_name, &CaseTime::name);
    if (board.lab != lab || board.card != grade.raw->card || time == grade.raw->times.end()) continue;
    text += fmt::format("leaderboard: place {} of {} at {}, with {} ms\n", board.place_of(time->ms), board.ms.size(),
                        board.case_name, ms_text(time->ms));
  }
  return text;
}

}  // namespace gridmark
