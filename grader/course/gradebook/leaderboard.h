// Ranks the class's times. A leaderboard holds nothing but times, so no page that is made from it can name a student.
#pragma once

#include "course/gradebook/gradebook.h"
#include "report/template.h"

namespace gridmark {

/// The times of one visible case on one model of card.
struct Leaderboard {
  std::string lab, card, case_name;
  std::vector<double> ms;            ///< fastest first
  std::vector<double> reference_ms;  ///< as measured beside each of them, fastest first

  /// From 1. Equal times share a place.
  std::size_t place_of(double time) const;
};

/// For the labs that have asked for one. A file enters if it counts and passes, and only once if it is a group's.
std::vector<Leaderboard> leaderboards(const Gradebook& gradebook);

/// The values for the template leaderboards.html.
View leaderboards_view(const std::vector<Leaderboard>& boards);
/// A page with only the leaderboards, to post for students.
std::string leaderboard_page(const std::vector<Leaderboard>& boards);
/// A line for each place that this grade has, for the student's own feedback.
std::string places_text(const std::vector<Leaderboard>& boards, const std::string& lab, const LabGrade& grade);

}  // namespace gridmark
