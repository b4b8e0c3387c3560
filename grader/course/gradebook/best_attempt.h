// Chooses among a student's attempts at one lab, and spends their slip days. Each depends on the other: the best
// attempt is the best after its late penalty, and the attempt that counts decides how many slip days are left for later
// labs.
#pragma once

#include <set>

#include "course/gradebook/final_grade.h"

namespace gridmark {

/// An attempt that may count.
struct Candidate {
  RawGrade raw;
  std::vector<Adjustment> adjustments;  ///< the student's for the lab, without the times of other attempts
  std::string name;                     ///< for the student and the staff
  bool is_stub = false;
};

struct LabRules {
  const Rubric& rubric;
  double maximum = 0;       ///< without the rubric's manual points
  double extra_points = 0;  ///< that a score can have above the maximum
  int most_slip_days = 0;
  bool best_counts = false;  ///< if not, the candidates are copies of one file
};

/// Every number of slip days that a student may have left. There are several while an earlier grade is open.
using SlipBalance = std::set<int>;

struct ChosenAttempt {
  std::size_t index = 0;
  FinalGrade grade;
  std::string hold;  ///< why the grade is not final, if another attempt may yet beat this one
};

/// Takes the candidate with the highest final score, and takes the slip days that it uses from `balance`. Of equals,
/// the one that uses the fewest slip days wins, and then the first. `candidates` must not be empty.
ChosenAttempt choose_attempt(const std::vector<Candidate>& candidates, const LabRules& rules, SlipBalance& balance);

/// "2", or "0 to 2".
std::string balance_text(const SlipBalance& balance);

}  // namespace gridmark
