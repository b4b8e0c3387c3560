#pragma once

#include <map>

#include "score/result.h"

namespace gridmark {

/// What the class's tables need of one result.
struct Grade {
  Verdict verdict = Verdict::unjudged;
  std::optional<double> score;
  double max_score = 0;
  std::optional<Finding> first_finding;
};

struct Gradebook {
  std::vector<std::string> labs;
  /// By student, then by lab. A lab that was not handed in has no entry.
  std::map<std::string, std::map<std::string, Grade>> grades;
};

std::string gradebook_csv(const Gradebook& gradebook);
std::string class_page(const Gradebook& gradebook);

}  // namespace gridmark
